// Primitives near a point.
#pragma once

#include "bvh/kernels/nearest_first.hpp"
#include "geometry/distance.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// A lower bound on the squared distance from `p` to each child.
template <Shape shape>
Float8 distance2_to_children(const Node& node, const Vec3<Float8>& p) {
    const Float8 zero(0);
    const Vec3<Float8> from_centre = p - load(node.centre);
    const Float8 to_box = norm2(max(abs(from_centre) - load(node.half_size), {zero, zero, zero}));
    if constexpr (shape != Shape::triangle) return to_box;

    const Float8 height = dot(from_centre, load(node.normal));
    // Shrinking the first term outweighs all rounding in this difference, which may cancel.
    const Float8 off_axis2 = norm2(from_centre) * Float8(1 - 0x1p-19F) - square(height);
    const Float8 above =
        abs(height - Float8::load(node.offset)) - Float8::load(node.half_thickness);
    const Float8 beside = sqrt(max(off_axis2, zero)) - Float8::load(node.radius);
    return max(to_box, square(max(above, zero)) + square(max(beside, zero)));
}

template <Shape shape>
Double4 distance2_to_packet(const Bvh& bvh, std::size_t packet, const Vec3<Double4>& p) {
    const auto corner = [&](std::size_t which) { return load_corner<shape>(bvh, packet, which); };
    if constexpr (shape == Shape::point) {
        return norm2(p - corner(0));
    } else if constexpr (shape == Shape::segment) {
        return project_on_segment(p, corner(0), corner(1)).distance2;
    } else if constexpr (shape == Shape::triangle) {
        return project_on_triangle(p, corner(0), corner(1), corner(2)).distance2;
    } else {
        return norm2(p - nearest_in_box(p, corner(0), corner(1)));
    }
}

/// The squared local distance beyond which a float bound rules out a distance within `limit`.
inline float reach_of(double limit, const Frame& frame) {
    if (limit < 0) return -1;
    const double local = min(limit * frame.scale, 0x1p60);
    return static_cast<float>(square(local * (1 + Frame::margin) + Frame::margin));
}

template <Shape shape>
void visit_near(const Bvh& bvh, const Point& p, double limit, Slot hint,
                Kernels::NearVisitor visit) {
    const auto local = vec_cast<Float8>(vec_cast<float>(bvh.frame.to_local_within(p, 0x1p40)));
    float reach = reach_of(limit, bvh.frame);

    const auto visit_packet = [&](std::size_t packet) {
        __builtin_prefetch(&bvh.ids[slot_of(packet, 0)]);
        const Double4 distance2 = distance2_to_packet<shape>(bvh, packet, vec_cast<Double4>(p));
        // Most packets fail here, without the wait for a root.
        if ((distance2 <= Double4(square(limit) * (1 + 0x1p-50) + 0x1p-1000)).bits() == 0) return;
        const Double4 distance = sqrt(distance2);
        unsigned lanes = (distance <= Double4(limit)).bits() & used_lanes(bvh, packet);
        if (lanes == 0) return;
        double distances[packet_width];
        distance.store(distances);
        // Starting with the nearest lane usually rules out the others.
        unsigned nearest = (distance <= min_of_lanes(distance)).bits() & lanes;
        for (unsigned lane = pop_lowest(nearest);; lane = std::countr_zero(lanes)) {
            limit = visit(slot_of(packet, lane), distances[lane]);
            lanes &= ~(1U << lane) & (Double4::load(distances) <= Double4(limit)).bits();
            if (lanes == 0) break;
        }
        reach = reach_of(limit, bvh.frame);
    };

    // From a hint, climb to the root and search the siblings on the way. The nearest tighten the
    // limit first, and the CPU can test the ancestors together, as it knows their addresses.
    Place place = bvh.root() * node_width;
    unsigned skipped = 0;
    if (hint != no_slot) {
        visit_packet(hint / packet_width);
        place = bvh.packet_places[hint / packet_width];
        skipped = 1;
    }
    while (place != no_place) {
        const Node& node = bvh.nodes[place / node_width];
        search_nearest_first<shape>(
            bvh, node, node.used_lanes & ~(skipped << place % node_width), reach,
            [&](const Node& opened) {
                const Float8 bound = distance2_to_children<shape>(opened, local);
                return Openings{(bound <= Float8(reach)).bits(), bound};
            },
            visit_packet);
        place = node.place;
    }
}

[[gnu::flatten]] inline void visit_near(const Bvh& bvh, const Point& p, double limit, Slot hint,
                                        Kernels::NearVisitor visit) {
    if (bvh.size == 0) return;
    with_shape(bvh.shape, [&]<Shape shape>() { visit_near<shape>(bvh, p, limit, hint, visit); });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
