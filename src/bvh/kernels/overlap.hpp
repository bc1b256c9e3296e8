// Primitives whose boxes overlap a box.
#pragma once

#include "bvh/kernels/in_order.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <Shape shape>
unsigned overlapping_lanes(const Bvh& bvh, std::size_t packet, const Box3& box) {
    Vec3<Double4> low = load_corner<shape>(bvh, packet, 0);
    Vec3<Double4> high = low;
    for (std::size_t which = 1; which < corner_count(shape); ++which) {
        low = min(low, load_corner<shape>(bvh, packet, which));
        high = max(high, load_corner<shape>(bvh, packet, which));
    }
    const auto meets = [&](std::size_t k) {
        return both(low[k] <= Double4(box.high[k]), Double4(box.low[k]) <= high[k]);
    };
    return both(both(meets(0), meets(1)), meets(2)).bits() & used_lanes(bvh, packet);
}

template <Shape shape>
void visit_overlapping(const Bvh& bvh, const Box3& box, Kernels::OverlapVisitor visit) {
    const Point low = bvh.frame.to_local_within(box.low, 2);
    const Point high = bvh.frame.to_local_within(box.high, 2);
    const Point margin{Frame::margin, Frame::margin, Frame::margin};
    const auto centre = vec_cast<Float8>(vec_cast<float>(0.5 * (low + high)));
    const auto half_size = vec_cast<Float8>(vec_cast<float>(0.5 * (high - low) + margin));

    const auto open = [&](Child index) {
        const Node& node = bvh.nodes[index];
        const Vec3<Float8> gap = abs(load(node.centre) - centre) - load(node.half_size) - half_size;
        return (max(max(gap[0], gap[1]), gap[2]) <= Float8(0)).bits();
    };
    search_in_order(bvh, open, [&](std::size_t packet) {
        for (unsigned lanes = overlapping_lanes<shape>(bvh, packet, box); lanes != 0;) {
            if (!visit(slot_of(packet, pop_lowest(lanes)))) return false;
        }
        return true;
    });
}

[[gnu::flatten]] inline void visit_overlapping(const Bvh& bvh, const Box3& box,
                                               Kernels::OverlapVisitor visit) {
    if (bvh.size == 0 || !overlaps(box, bvh.bounds)) return;
    with_shape(bvh.shape, [&]<Shape shape>() { visit_overlapping<shape>(bvh, box, visit); });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
