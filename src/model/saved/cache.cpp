#include "model/saved/cache.hpp"

#include <string_view>

#include "geometry/hash.hpp"

namespace gts_bbox::saved {
namespace {

/// Raise it whenever what is stored changes, within a release too.
constexpr std::uint64_t layout = 1;

/// Each array is a section that holds its length, and then one that holds its values.
template <class T>
void put(Writer& writer, std::span<const T> values) {
    const std::uint64_t count = values.size();
    writer.section(std::span(&count, 1));
    writer.section(values);
}

template <class... Arrays>
void put_all(Writer& writer, const Arrays&... arrays) {
    (put(writer, std::span(arrays.begin(), arrays.size())), ...);
}

template <class T, class Check>
void take(Reader& reader, Buffer<T>& array, Check check) {
    array = Buffer<T>::view_of(reader.section<T>(reader.section<std::uint64_t>(1)[0], check));
}

template <class T, class IsValid>
void take_each(Reader& reader, Buffer<T>& array, IsValid is_valid) {
    take(reader, array, [&](std::span<const T> piece) {
        unsigned faults = 0;  // without a branch, so that it runs in SIMD lanes
        for (const T& value : piece) faults |= static_cast<unsigned>(!is_valid(value));
        require(faults == 0);
    });
}

/// Whether no number in these bytes is NaN or beyond `limit`. In integers, where NaN is harmless.
template <class Real>
bool are_within(const void* numbers, std::size_t bytes, Real limit) {
    using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits size_bits = ~Bits{0} >> 1;
    const Bits room = size_bits - std::bit_cast<Bits>(limit);
    Bits overflow = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < bytes / sizeof(Real); ++i)
        overflow |=
            (read_unaligned<Bits>(static_cast<const std::byte*>(numbers), i) & size_bits) + room;
    return overflow <= size_bits;
}

template <class Doubles>
bool is_within(const Doubles& doubles, double limit = 8 * max_coordinate) {
    return are_within(&doubles, sizeof doubles, limit);
}

struct TreeHead {
    Box3 bounds;
    std::uint64_t size;
};

void put_tree(Writer& writer, const Bvh& bvh) {
    const TreeHead head{bvh.bounds, bvh.size};
    writer.section(std::span(&head, 1));
    put_all(writer, bvh.ids, bvh.corners, bvh.packet_places, bvh.precise_boxes, bvh.oriented_boxes,
            bvh.nodes);
}

/// Each primitive has one slot, and padding repeats the first lane.
void take_packets(Reader& reader, Bvh& bvh) {
    take(reader, bvh.ids, [](std::span<const Id>) {});
    require(bvh.ids.size() % packet_width == 0 && bvh.size <= bvh.ids.size() &&
            bvh.ids.size() <= packet_width * bvh.size);
    std::vector<std::uint8_t> is_seen(bvh.size + 1);
    std::size_t real = 0;
    for (const Id id : bvh.ids) {
        is_seen[std::min<std::size_t>(id, bvh.size)] = 1;
        real += static_cast<std::size_t>(id < padding_flag);
    }
    require(real == bvh.size && std::memchr(is_seen.data(), 0, bvh.size) == nullptr);
    const std::size_t corners = corner_count(bvh.shape);
    std::size_t packet = 0;
    std::size_t read = 0;
    take(reader, bvh.corners, [&](std::span<const CornerLanes> piece) {
        require(are_within(piece.data(), piece.size_bytes(), magnitude(bvh.bounds)));
        const CornerLanes* all = piece.data() - std::exchange(read, read + piece.size());
        require(read <= bvh.ids.size() / packet_width * corners);
        for (; (packet + 1) * corners <= read; ++packet) {
            const Id* ids = &bvh.ids[slot_of(packet, 0)];
            if ((ids[0] | ids[1] | ids[2] | ids[3]) < padding_flag) continue;
            require(ids[0] < padding_flag);
            for (std::size_t lane = 1; lane < packet_width; ++lane) {
                if (ids[lane] < padding_flag) continue;
                require(ids[lane] == (ids[0] | padding_flag));
                for (const CornerLanes& corner : std::span(all + packet * corners, corners)) {
                    for (const auto& lanes : corner.xyz) require(lanes[lane] == lanes[0]);
                }
            }
        }
    });
    require(bvh.corners.size() == bvh.ids.size() / packet_width * corners);
    take(reader, bvh.packet_places, [](std::span<const Place>) {});
    require(bvh.packet_places.size() == bvh.ids.size() / packet_width);
}

/// Every child comes before its parent and knows its place, and so has only that one.
void take_nodes(Reader& reader, Bvh& bvh) {
    std::vector<std::uint8_t> heights;
    std::size_t inner = 0;
    take(reader, bvh.nodes, [&](std::span<const Node> piece) {
        const Node* all = piece.data() - heights.size();
        for (const Node& node : piece) {
            const std::size_t index = heights.size();
            require(are_within(&node, offsetof(Node, children), 64.0F) &&
                    are_within(&node.normal, sizeof node - offsetof(Node, normal), 64.0F));
            require(node.used_lanes != 0 && std::has_single_bit(node.used_lanes + 1U) &&
                    node.kind <= NodeKind::repeated);
            require(!node.has_precise_bounds() || node.precise < bvh.precise_boxes.size());
            require(node.kind != NodeKind::slender || has_oriented_boxes(bvh.shape));
            bvh.is_plain = bvh.is_plain && node.kind == NodeKind::plain;
            std::size_t next_packet = node.first_packet;
            std::size_t height = 1;
            for (std::size_t lane = 0; node.used_lanes >> lane != 0; ++lane) {
                const Child child = node.children[lane];
                if (is_leaf(child)) {
                    require(packet_of(child) == next_packet &&
                            next_packet < bvh.packet_places.size() &&
                            bvh.packet_places[next_packet++] == index * node_width + lane);
                    continue;
                }
                require(child < index && all[child].place == index * node_width + lane &&
                        all[child].first_packet == next_packet);
                next_packet = all[child].end_packet;
                height = std::max<std::size_t>(height, heights[child] + 1);
                ++inner;
            }
            require(next_packet == node.end_packet && height <= max_depth);
            heights.push_back(height);
        }
    });
    if (bvh.size == 0) return require(bvh.nodes.empty());
    require(inner + 1 == bvh.nodes.size());
    const Node& root = bvh.nodes[bvh.root()];
    require(root.place == no_place && root.first_packet == 0 &&
            root.end_packet == bvh.packet_places.size());
    bvh.depth = heights.back();
}

Bvh take_tree(Reader& reader, Shape shape) {
    const TreeHead head = reader.section<TreeHead>(1)[0];
    require(head.size <= max_primitives);
    Bvh bvh;
    bvh.shape = shape;
    bvh.size = head.size;
    if (bvh.size > 0) {
        require(is_within(head.bounds, max_coordinate) && head.bounds.is_ordered());
        bvh.bounds = head.bounds;
        bvh.frame = Frame::around(head.bounds);
    }
    take_packets(reader, bvh);
    take_each(reader, bvh.precise_boxes,
              [](const PreciseBoxes& boxes) { return is_within(boxes); });
    take_each(reader, bvh.oriented_boxes, [](const OrientedBoxes& boxes) {
        return is_within(boxes) && is_within(boxes.along, 2) && is_within(boxes.normal, 2);
    });
    require(bvh.oriented_boxes.size() ==
            (has_oriented_boxes(shape) ? bvh.precise_boxes.size() : 0));
    take_nodes(reader, bvh);
    return bvh;
}

struct SolidHead {
    Findings findings;
    std::int32_t plain_facing;
    std::uint32_t has_moved;
};

void put_solid(Writer& writer, const SolidData& solid) {
    const SolidHead head{solid.findings, solid.plain_facing, solid.has_moved};
    writer.section(std::span(&head, 1));
    put_tree(writer, solid.mended);
    put_tree(writer, solid.open_boxes);
    put_all(writer, solid.sliver_faces, solid.rims.lanes, solid.rims.stretches, solid.layers,
            solid.open_layers, solid.shares, solid.roles, solid.role_of, solid.part_corners);
}

void take_rims(Reader& reader, Rims& rims) {
    take_each(reader, rims.lanes, [](const EdgeLanes& lanes) {
        return is_within(lanes, max_coordinate) && is_within(lanes.weight, 1);
    });
    take(reader, rims.stretches, [](std::span<const Stretch>) {});
    for (std::size_t i = 0; i < rims.stretches.size(); ++i) {
        const Stretch& own = rims.stretches[i];
        require(is_within(own.box) && is_within(own.chord) && is_within(own.lid_area) &&
                is_within(own.length) && is_within(own.scale, 0x1p400));
        require(own.first_lanes < own.end_lanes && own.end_lanes <= rims.lanes.size() &&
                (own.second_half == 0 ||
                 (own.second_half > i + 1 && own.second_half < rims.stretches.size())));
    }
}

SolidData take_solid(Reader& reader, const Bvh& given) {
    const SolidHead head = reader.section<SolidHead>(1)[0];
    require(given.shape == Shape::triangle && head.findings.assumption <= Assumption::holes &&
            (head.plain_facing == 1 || head.plain_facing == -1));
    SolidData solid;
    solid.findings = head.findings;
    solid.plain_facing = head.plain_facing;
    solid.has_moved = head.has_moved;
    solid.mended = take_tree(reader, Shape::triangle);
    solid.open_boxes = take_tree(reader, Shape::box);
    const auto most = static_cast<std::int64_t>(given.size);
    const auto is_a_count = [&](std::int64_t weight) { return std::abs(weight) <= most; };
    take_each(reader, solid.sliver_faces, [&](Id id) { return id < given.size; });
    require(solid.mended.size == 0 ||
            (given.size > 0 && solid.mended.size == given.size + solid.sliver_faces.size() &&
             encloses(given.bounds, solid.mended.bounds)));
    take_rims(reader, solid.rims);
    take_each(reader, solid.layers, [&](const Layer& layer) {
        return is_within(layer.box) &&
               (!layer.is_open() || layer.rim < solid.rims.stretches.size());
    });
    take_each(reader, solid.open_layers, [&](std::uint32_t layer) {
        return layer < solid.layers.size() && solid.layers[layer].is_open();
    });
    require(solid.open_layers.size() == solid.open_boxes.size);
    take_each(reader, solid.shares, [&](const Share& share) {
        return share.layer < solid.layers.size() && is_a_count(share.weight);
    });
    take_each(reader, solid.roles, [&](const Role& role) {
        return role.first_share <= role.end_share && role.end_share <= solid.shares.size() &&
               is_a_count(role.facing) && is_a_count(role.normal) && role.is_fin < 2;
    });
    take_each(reader, solid.role_of,
              [&](std::int64_t code) { return std::abs(code) <= std::ssize(solid.roles); });
    require(solid.role_of.empty()
                ? solid.mended.size == 0 && (given.size == 0 || !solid.layers.empty())
                : solid.role_of.size() ==
                      (solid.mended.size > 0 ? solid.mended : given).ids.size());
    take_each(reader, solid.part_corners,
              [](const Point& p) { return is_within(p, max_coordinate); });
    return solid;
}

struct Head {
    double crowding;
    double best_crowding;
    std::uint64_t has_solid;
};

}  // namespace

std::uint64_t cache_version() {
    std::uint64_t hash = scramble(layout * 256 + sizeof(void*) * 2 +
                                  (std::endian::native == std::endian::little ? 1 : 0));
    for (const char c : std::string_view(GTS_BBOX_VERSION_STRING)) hash = scramble(hash + c);
    return hash;
}

void write_cache(const RefittableBvh& tree, const Solid* solid, Writer& writer) {
    const RefittableBvh::Arrays& arrays = tree.arrays();
    const Head head{arrays.bvh.crowding, arrays.best_crowding, solid == nullptr ? 0U : 1U};
    writer.section(std::span(&head, 1));
    put_tree(writer, arrays.bvh);
    put_all(writer, arrays.slot_vertices, arrays.unused_rows, arrays.unused_vertices);
    if (solid != nullptr) put_solid(writer, solid->data());
}

Cache read_cache(Reader& reader, const Expected& expected) {
    const Head head = reader.section<Head>(1)[0];
    require(is_within(head.crowding) && is_within(head.best_crowding));
    Cache cache;
    RefittableBvh::Arrays& arrays = cache.tree;
    arrays.bvh = take_tree(reader, expected.shape);
    arrays.bvh.crowding = head.crowding;
    arrays.best_crowding = head.best_crowding;
    arrays.row_count = expected.rows;
    const auto is_a_row = [rows = static_cast<std::uint32_t>(expected.rows)](std::uint32_t row) {
        return row < rows;
    };
    take_each(reader, arrays.slot_vertices, is_a_row);
    take_each(reader, arrays.unused_rows, is_a_row);
    take_each(reader, arrays.unused_vertices,
              [](const Point& p) { return is_within(p, max_coordinate); });
    require(arrays.bvh.size == expected.primitives &&
            arrays.unused_rows.size() == arrays.unused_vertices.size() &&
            (expected.has_indices || arrays.unused_rows.empty()) &&
            arrays.slot_vertices.size() ==
                (expected.has_indices ? arrays.bvh.ids.size() * corner_count(expected.shape) : 0));
    if (head.has_solid != 0) cache.solid = take_solid(reader, arrays.bvh);
    return cache;
}

}  // namespace gts_bbox::saved
