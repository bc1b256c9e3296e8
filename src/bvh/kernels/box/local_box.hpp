// A box against the children of a node, and against the primitives of a packet.
#pragma once

#include "bvh/kernels/precise.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The boxes of the primitives in a packet.
struct PacketBoxes {
    Vec3<Double4> low;
    Vec3<Double4> high;

    template <class Corner>
    static PacketBoxes around(std::size_t corners, Corner corner) {
        PacketBoxes boxes{corner(0), corner(0)};
        for (std::size_t which = 1; which < corners; ++which) {
            boxes = {min(boxes.low, corner(which)), max(boxes.high, corner(which))};
        }
        return boxes;
    }

    [[nodiscard]] unsigned overlapping(const Box3& box) const {
        const auto meets = [&](std::size_t k) {
            return both(low[k] <= Double4(box.high[k]), Double4(box.low[k]) <= high[k]);
        };
        return both(both(meets(0), meets(1)), meets(2)).bits();
    }
};

/// A box in a tree's local floats, with the margin.
struct LocalBox {
    Vec3<Float8> centre;
    Vec3<Float8> half_size;

    [[nodiscard]] unsigned overlapping_children(const Node& node) const {
        const Vec3<Float8> gap = abs(load(node.centre) - centre) - load(node.half_size) - half_size;
        return (max(max(gap[0], gap[1]), gap[2]) <= Float8(0)).bits();
    }
};

inline LocalBox to_local(const Frame& frame, const Box3& box) {
    const Point low = frame.to_local_within(box.low, 2);
    const Point high = frame.to_local_within(box.high, 2);
    const Point margin{derived::float_margin, derived::float_margin, derived::float_margin};
    return {vec_cast<Float8>(vec_cast<float>(0.5 * (low + high))),
            vec_cast<Float8>(vec_cast<float>(0.5 * (high - low) + margin))};
}

/// For a node with precise bounds.
[[gnu::noinline, gnu::flatten]] inline unsigned precisely_overlapping_children(const Bvh& bvh,
                                                                               const Node& node,
                                                                               const Box3& box,
                                                                               OverlapTest test) {
    // The query, cut down to each child's box, from the centre of that.
    const PreciseBoxes& boxes = bvh.precise_boxes[node.precise];
    const Vec3<Double8> centre = load(boxes.centre);
    const Vec3<Double8> reach = load(boxes.half_size);
    const Vec3<Double8> low = max(vec_cast<Double8>(box.low) - centre, Double8(-1) * reach);
    const Vec3<Double8> high = min(vec_cast<Double8>(box.high) - centre, reach);
    const Vec3<Double8> half_size = Double8(0.5) * (high - low);
    const unsigned lanes =
        (Double8(0) <= min(min(half_size[0], half_size[1]), half_size[2])).bits();
    if (test == OverlapTest::boxes || node.kind != NodeKind::slender) return lanes;

    const OrientedBox<Double8> child = oriented_boxes(bvh, node, EachChild{});
    const Vec3<Double8> middle = Double8(0.5) * (low + high);
    const Vec3<Double8> apart = child.turned(middle) - child.offset;
    const auto& [along, across, normal] = child.axes;
    const Double8 allowance = Double8(derived::long_test_error) * (reach[0] + reach[1] + reach[2]);
    Double8 excess(0);
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 3; ++k) {
        const Double8 on_axis =
            abs(apart[k]) - child.half_size[k] - fused_dot(half_size, abs(child.axes[k]));
        // Across both the child's length and an axis. Only these part a sliver from a long box.
        const std::size_t i = (k + 1) % 3;
        const std::size_t j = (k + 2) % 3;
        const Double8 room = multiply_add(child.half_size[1], abs(normal[k]), allowance) +
                             fused_dot<Double8>({child.half_size[2], half_size[i], half_size[j]},
                                                abs(Vec3<Double8>{across[k], along[j], along[i]}));
        excess = max(excess, max(on_axis, abs(apart[2] * across[k] - apart[1] * normal[k]) - room));
    }
    return lanes & (excess <= Double8(0)).bits();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
