#include "bvh/build/validate.hpp"

#include <algorithm>
#include <vector>

namespace gts_bbox {
namespace {

template <class T>
Point lane_of(const T (&rows)[3][node_width], std::size_t lane) {
    return {rows[0][lane], rows[1][lane], rows[2][lane]};
}

bool is_within(const Point& from_centre, const Point& half_size, double allowance = 0) {
    return max_norm(max(abs(from_centre) - half_size, Point{})) <= allowance;
}

const char* fault_in_bounds(const Bvh& bvh, const Node& node, std::size_t lane, const Point& p) {
    constexpr double underflow = derived::least_float_length;
    Point local = bvh.frame.to_local(p);
    for (std::size_t k = 0; k < 3; ++k)
        local[k] = rounded_to_float(local[k]) - node.centre[k][lane];
    if (!is_within(local, lane_of(node.half_size, lane), underflow))
        return "a corner is outside a box";
    if (bvh.shape == Shape::triangle) {
        const double length = norm(lane_of(node.normal, lane));
        if (length != 0 && abs(length - 1) > derived::normal_error)
            return "a normal is not of length 1";
        const Point axis = (1 / max(length, 0.5)) * lane_of(node.normal, lane);
        const double height = dot(local, axis);
        if (abs(height - node.offset[lane]) > node.half_thickness[lane] + underflow ||
            norm(local - height * axis) > node.radius[lane] + underflow) {
            return "a corner is outside a disc";
        }
    }
    if (!node.has_precise_bounds()) return nullptr;
    const PreciseBoxes& boxes = bvh.precise_boxes[node.precise];
    const Point from_centre = p - lane_of(boxes.centre, lane);
    if (!is_within(from_centre, lane_of(boxes.half_size, lane)))
        return "a corner is outside a precise box";
    if (!has_oriented_boxes(bvh.shape)) return nullptr;
    const OrientedBoxes& oriented = bvh.oriented_boxes[node.precise];
    const Point along = lane_of(oriented.along, lane);
    const Point normal = lane_of(oriented.normal, lane);
    if (max_norm(Point{norm2(along) - 1, norm2(normal) - 1, dot(along, normal)}) >
        derived::axes_error) {
        return "the axes of an oriented box are not orthonormal";
    }
    const Point turned{dot(from_centre, along), dot(from_centre, cross(normal, along)),
                       dot(from_centre, normal)};
    return is_within(turned - lane_of(oriented.offset, lane), lane_of(oriented.half_size, lane))
               ? nullptr
               : "a corner is outside an oriented box";
}

const char* fault_in_contents(const Bvh& bvh, const Node& node) {
    for (std::size_t lane = 0; lane < node.child_count(); ++lane) {
        for (const Slot slot : bvh.slots_under(node.children[lane])) {
            if (node.kind == NodeKind::repeated &&
                bvh.triangle(slot) != bvh.triangle(slot_of(node.first_packet, 0))) {
                return "a repeated node holds different primitives";
            }
            for (const Point& corner : bvh.triangle(slot)) {
                if (const char* fault = fault_in_bounds(bvh, node, lane, corner)) return fault;
            }
        }
    }
    return nullptr;
}

std::size_t nodes_within(const Bvh& bvh, Child child, std::size_t levels) {
    if (is_leaf(child) || levels == 0) return 0;
    const Node& node = bvh.nodes[child];
    std::size_t count = 1;
    for (const Child own : std::span(node.children, node.child_count()))
        count += nodes_within(bvh, own, levels - 1);
    return count;
}

}  // namespace

const char* fault_in_ids(const Bvh& bvh) {
    if (bvh.ids.size() % packet_width != 0 || bvh.size > bvh.ids.size() ||
        bvh.ids.size() > packet_width * bvh.size) {
        return "the slots do not make packets";
    }
    std::vector<std::uint8_t> is_seen(bvh.size + 1);
    std::size_t real = 0;
    for (const Id id : bvh.ids) {
        is_seen[std::min<std::size_t>(id, bvh.size)] = 1;
        real += static_cast<std::size_t>(id < padding_flag);
    }
    return real == bvh.size && std::memchr(is_seen.data(), 0, bvh.size) == nullptr
               ? nullptr
               : "the slots do not hold each primitive once";
}

const char* fault_in_packets(const Bvh& bvh, const CornerLanes* corners, Bvh::Packets packets) {
    const std::size_t count = corner_count(bvh.shape);
    for (std::size_t packet = packets.first; packet < packets.end; ++packet) {
        const Id* ids = &bvh.ids[slot_of(packet, 0)];
        if ((ids[0] | ids[1] | ids[2] | ids[3]) < padding_flag) continue;
        bool repeats = ids[0] < padding_flag;
        for (std::size_t lane = 1; lane < packet_width; ++lane) {
            if (ids[lane] < padding_flag) continue;
            repeats &= ids[lane] == (ids[0] | padding_flag);
            for (const CornerLanes& corner : std::span(corners + packet * count, count)) {
                for (const auto& lanes : corner.xyz) repeats &= lanes[lane] == lanes[0];
            }
        }
        if (!repeats) return "padding does not repeat the first lane";
    }
    return nullptr;
}

const char* fault_in_slot_vertices(const Bvh& bvh, std::span<const std::uint32_t> slot_vertices) {
    const std::size_t corners = corner_count(bvh.shape);
    const auto of = [&](std::size_t slot) {
        return slot_vertices.subspan(slot * corners, corners);
    };
    for (std::size_t slot = 0; slot < slot_vertices.size() / corners; ++slot) {
        if (bvh.is_padding(slot) && !std::ranges::equal(of(slot), of(slot - slot % packet_width)))
            return "padding has other vertices than the first lane";
    }
    return nullptr;
}

const char* fault_in_last_node(const Bvh& bvh, std::span<const Node> nodes) {
    const Node& node = nodes.back();
    const std::size_t index = nodes.size() - 1;
    if (node.used_lanes == 0 || !std::has_single_bit(node.used_lanes + 1U))
        return "a node's children are not in its first lanes";
    if (node.kind > NodeKind::repeated ||
        (node.has_precise_bounds() && node.precise >= bvh.precise_boxes.size()) ||
        (node.kind == NodeKind::slender && !has_oriented_boxes(bvh.shape))) {
        return "a node lacks the bounds of its kind";
    }
    std::size_t next_packet = node.first_packet;
    for (std::size_t lane = 0; node.used_lanes >> lane != 0; ++lane) {
        const Child child = node.children[lane];
        const bool is_packet = is_leaf(child);
        if (is_packet ? packet_of(child) >= bvh.packet_places.size() : child >= index)
            return "a child does not come before its parent";
        const Place place = is_packet ? bvh.packet_places[packet_of(child)] : nodes[child].place;
        if (place != index * node_width + lane) return "a child does not know its place";
        if (next_packet != (is_packet ? packet_of(child) : nodes[child].first_packet))
            return "the packets under a node are not consecutive";
        next_packet = is_packet ? next_packet + 1 : nodes[child].end_packet;
    }
    return next_packet == node.end_packet ? nullptr : "a node's packets end elsewhere";
}

const char* fault_in_shape(const Bvh& bvh) {
    if (bvh.packet_places.size() != bvh.ids.size() / packet_width ||
        bvh.corners.size() != bvh.packet_places.size() * corner_count(bvh.shape) ||
        bvh.oriented_boxes.size() !=
            (has_oriented_boxes(bvh.shape) ? bvh.precise_boxes.size() : 0) ||
        bvh.nodes.empty() != (bvh.size == 0)) {
        return "the arrays are not of matching lengths";
    }
    if (bvh.size == 0) return nullptr;
    const Node& root = bvh.nodes[bvh.root()];
    if (root.place != no_place || root.first_packet != 0 ||
        root.end_packet != bvh.packet_places.size()) {
        return "the root does not hold all packets";
    }
    return nodes_within(bvh, bvh.root(), std::min(bvh.depth, max_depth)) == bvh.nodes.size()
               ? nullptr
               : "a node hangs too deep, or nowhere";
}

const char* first_fault_in(const Bvh& bvh) {
    for (const Node& node : bvh.nodes) {
        if (const char* fault = fault_in_last_node(bvh, {bvh.nodes.begin(), &node + 1}))
            return fault;
    }
    if (const char* fault = fault_in_shape(bvh)) return fault;
    if (const char* fault =
            fault_in_packets(bvh, bvh.corners.begin(), {0, bvh.packet_places.size()}))
        return fault;
    for (const Node& node : bvh.nodes) {
        if (const char* fault = fault_in_contents(bvh, node)) return fault;
    }
    return nullptr;
}

}  // namespace gts_bbox
