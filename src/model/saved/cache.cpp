#include "model/saved/cache.hpp"

#include <string_view>

#include "bvh/build/validate.hpp"
#include "geometry/hash.hpp"
#include "solid/validate.hpp"

namespace gts_bbox::saved {
namespace {

/// Raise it whenever what is stored changes, within a release too.
constexpr std::uint64_t layout = 5;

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

template <class T>
void take(Reader& reader, Buffer<T>& array) {
    take(reader, array, [](std::span<const T>) {});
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
    std::uint64_t depth;
};

void put_tree(Writer& writer, const Bvh& bvh) {
    const TreeHead head{bvh.bounds, bvh.size, bvh.depth};
    writer.section(std::span(&head, 1));
    put_all(writer, bvh.ids, bvh.corners, bvh.packet_places, bvh.precise_boxes, bvh.oriented_boxes,
            bvh.nodes);
}

void take_packets(Reader& reader, Bvh& bvh) {
    take(reader, bvh.ids);
    require(fault_in_ids(bvh) == nullptr);
    const std::size_t corners = corner_count(bvh.shape);
    std::size_t read = 0;
    take(reader, bvh.corners, [&](std::span<const CornerLanes> piece) {
        const std::size_t before = std::exchange(read, read + piece.size());
        require(are_within(piece.data(), piece.size_bytes(), magnitude(bvh.bounds)) &&
                read <= bvh.ids.size() / packet_width * corners &&
                fault_in_packets(bvh, piece.data() - before, {before / corners, read / corners}) ==
                    nullptr);
    });
    take(reader, bvh.packet_places);
}

void take_nodes(Reader& reader, Bvh& bvh) {
    std::size_t read = 0;
    take(reader, bvh.nodes, [&](std::span<const Node> piece) {
        const Node* all = piece.data() - read;
        for (const Node& node : piece) {
            require(are_within(&node, offsetof(Node, children), 64.0F) &&
                    are_within(&node.normal, sizeof node - offsetof(Node, normal), 64.0F) &&
                    fault_in_last_node(bvh, {all, ++read}) == nullptr);
            bvh.is_plain = bvh.is_plain && node.kind == NodeKind::plain;
        }
    });
}

Bvh take_tree(Reader& reader, Shape shape) {
    const TreeHead head = reader.section<TreeHead>(1)[0];
    require(head.size <= max_primitives && head.depth <= max_depth);
    Bvh bvh;
    bvh.shape = shape;
    bvh.size = head.size;
    bvh.depth = head.depth;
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
    take_nodes(reader, bvh);
    require(fault_in_shape(bvh) == nullptr);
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
            solid.open_layers, solid.shares, solid.roles, solid.role_of);
}

SolidData take_solid(Reader& reader, const Bvh& given) {
    const SolidHead head = reader.section<SolidHead>(1)[0];
    SolidData solid;
    solid.findings = head.findings;
    solid.plain_facing = head.plain_facing;
    solid.has_moved = head.has_moved;
    solid.mended = take_tree(reader, Shape::triangle);
    solid.open_boxes = take_tree(reader, Shape::box);
    take(reader, solid.sliver_faces);
    take_each(reader, solid.rims.lanes, [](const EdgeLanes& lanes) {
        return is_within(lanes, max_coordinate) && is_within(lanes.weight, 1);
    });
    take_each(reader, solid.rims.stretches, [](const Stretch& own) {
        return is_within(own.box) && is_within(own.chord) && is_within(own.lid_area) &&
               is_within(own.length) && is_within(own.scale, derived::moderate);
    });
    take_each(reader, solid.layers, [](const Layer& layer) { return is_within(layer.box); });
    take(reader, solid.open_layers);
    take(reader, solid.shares);
    take(reader, solid.roles);
    take(reader, solid.role_of);
    require(first_fault_in(solid, given) == nullptr &&
            (solid.mended.size == 0 || encloses(given.bounds, solid.mended.bounds)));
    return solid;
}

struct SurfaceHead {
    Measures measures;
    double widest_gap;
};

void put_surface(Writer& writer, const SurfaceData& surface) {
    const SurfaceHead head{surface.measures, surface.widest_gap};
    writer.section(std::span(&head, 1));
    put_tree(writer, surface.tree);
    put_all(writer, surface.facets);
}

SurfaceData take_surface(Reader& reader, const Bvh& given) {
    const SurfaceHead head = reader.section<SurfaceHead>(1)[0];
    SurfaceData surface{take_tree(reader, Shape::triangle), {}, head.measures, head.widest_gap};
    take(reader, surface.facets);
    require(is_within(head.widest_gap) && head.widest_gap >= 0 &&
            first_fault_in(surface, given) == nullptr);
    return surface;
}

struct Head {
    double crowding;
    double best_crowding;
    std::uint32_t has_solid;
    std::uint32_t has_surface;
};

}  // namespace

std::uint64_t cache_version() {
    std::uint64_t hash = scramble(layout * 256 + sizeof(void*) * 2 +
                                  (std::endian::native == std::endian::little ? 1 : 0));
    for (const char c : std::string_view(GTS_BBOX_VERSION_STRING)) hash = scramble(hash + c);
    return hash;
}

void write_cache(const RefittableBvh& tree, const Solid* solid, const Surface* surface,
                 Writer& writer) {
    const RefittableBvh::Arrays& arrays = tree.arrays();
    const Head head{arrays.bvh.crowding, arrays.best_crowding, solid == nullptr ? 0U : 1U,
                    surface == nullptr ? 0U : 1U};
    writer.section(std::span(&head, 1));
    put_tree(writer, arrays.bvh);
    put_all(writer, arrays.slot_vertices, arrays.unused_rows, arrays.unused_vertices);
    if (solid != nullptr) put_solid(writer, solid->data());
    if (surface != nullptr) put_surface(writer, surface->data());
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
    require(fault_in_slot_vertices(arrays.bvh, arrays.slot_vertices) == nullptr);
    if (head.has_solid != 0) cache.solid = take_solid(reader, arrays.bvh);
    if (head.has_solid != 0 && head.has_surface != 0)
        cache.surface = take_surface(reader, arrays.bvh);
    return cache;
}

}  // namespace gts_bbox::saved
