#include "bvh/build/validate.hpp"

#include <algorithm>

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
    constexpr double underflow = 0x1p-60;
    Point local = bvh.frame.to_local(p);
    for (std::size_t k = 0; k < 3; ++k)
        local[k] = rounded_to_float(local[k]) - node.centre[k][lane];
    if (!is_within(local, lane_of(node.half_size, lane), underflow))
        return "a corner is outside a box";
    if (bvh.shape == Shape::triangle) {
        const double length = norm(lane_of(node.normal, lane));
        if (length != 0 && abs(length - 1) > 0x1p-22) return "a normal is not of length 1";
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
    if (max_norm(Point{norm2(along) - 1, norm2(normal) - 1, dot(along, normal)}) > 0x1p-50) {
        return "the axes of an oriented box are not orthonormal";
    }
    const Point turned{dot(from_centre, along), dot(from_centre, cross(normal, along)),
                       dot(from_centre, normal)};
    return is_within(turned - lane_of(oriented.offset, lane), lane_of(oriented.half_size, lane))
               ? nullptr
               : "a corner is outside an oriented box";
}

const char* fault_in_node(const Bvh& bvh, Child index) {
    const Node& node = bvh.nodes[index];
    std::size_t next_packet = node.first_packet;
    for (std::size_t lane = 0; node.used_lanes >> lane != 0; ++lane) {
        const Child child = node.children[lane];
        const Place place =
            is_leaf(child) ? bvh.packet_places[packet_of(child)] : bvh.nodes[child].place;
        if (place != index * node_width + lane) return "a child does not know its place";
        const auto [first, end] = bvh.packets_under(child);
        if (first != next_packet) return "the packets under a node are not consecutive";
        next_packet = end;
        for (std::size_t slot = first * packet_width; slot < end * packet_width; ++slot) {
            if (node.kind == NodeKind::repeated &&
                bvh.triangle(slot) != bvh.triangle(slot_of(node.first_packet, 0))) {
                return "a repeated node holds different primitives";
            }
            for (const Point& corner : bvh.triangle(slot)) {
                if (const char* fault = fault_in_bounds(bvh, node, lane, corner)) return fault;
            }
        }
    }
    return next_packet == node.end_packet ? nullptr : "a node's packets end elsewhere";
}

std::size_t depth_of(const Bvh& bvh) {
    std::size_t deepest = 0;
    for (Place place : bvh.packet_places) {
        std::size_t depth = 0;
        for (; place != no_place; place = bvh.nodes[place / node_width].place) ++depth;
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

}  // namespace

const char* first_fault_in(const Bvh& bvh) {
    if (depth_of(bvh) > std::min(bvh.depth, max_depth))
        return "the tree is deeper than the traversals' stacks";
    const auto is_real = [](Id id) { return (id & padding_flag) == 0; };
    if (static_cast<std::size_t>(std::ranges::count_if(bvh.ids, is_real)) != bvh.size) {
        return "the slots do not hold each primitive once";
    }
    for (Child index = 0; index < bvh.nodes.size(); ++index) {
        if (const char* fault = fault_in_node(bvh, index)) return fault;
    }
    return nullptr;
}

}  // namespace gts_bbox
