// How far apart the children of two trees are at least, by separating axes. Any axis gives a right
// bound. Compare Gottschalk, Lin and Manocha, "OBBTree" (1996).
#pragma once

#include "bvh/kernels/precise.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Keeps an axis no longer than 1, before or after a rotation that is a little off.
inline constexpr double axis_shrink = 1 - 4 * Pose::tolerance;

/// All that a node knows of the extent of a child: its aligned box, and perhaps one more bound.
template <class T>
struct Hull {
    enum class Form { box_alone, with_disc, with_oriented_box };

    AlignedBox<T> box;
    Form form = Form::box_alone;
    Disc<T> disc;
    OrientedBox<T> oriented;

    /// How far it reaches from the box's centre along `axis`, which is at most a unit long.
    [[nodiscard]] Double8 reach(const Vec3<Double8>& axis) const {
        const auto lanes = [](const Vec3<T>& v) { return vec_cast<Double8>(v); };
        const Double8 of_box = fused_dot(abs(axis), lanes(box.half_size));
        if (form == Form::with_disc) {
            const Double8 cosine = fused_dot(axis, lanes(disc.normal));
            const Double8 sine = sqrt(Double8(1 + 0x1p-19) - square(cosine));
            return min(of_box,
                       fused_dot<Double8>({cosine, abs(cosine), sine},
                                          lanes({disc.offset, disc.half_thickness, disc.radius})));
        }
        if (form == Form::box_alone) return of_box;
        const Vec3<Double8> turned{fused_dot(axis, lanes(oriented.axes[0])),
                                   fused_dot(axis, lanes(oriented.axes[1])),
                                   fused_dot(axis, lanes(oriented.axes[2]))};
        return min(of_box, fused_dot(turned, lanes(oriented.offset)) +
                               fused_dot(abs(turned), lanes(oriented.half_size)));
    }

    /// Calls `visit` with each direction in which it is likely to be thin.
    template <class Visit>
    void for_each_thin_axis(Visit visit) const {
        if (form == Form::with_disc) visit(disc.normal);
        if (form != Form::with_oriented_box) return;
        visit(oriented.axes[1]);
        visit(oriented.axes[2]);
    }
};

template <class Read, class T = ValueOf<Read>>
void read_hull(const Bvh& bvh, const Node& node, Read read, Hull<T>& hull) {
    hull.box = aligned_boxes(bvh, node, {}, read);
    hull.form = Hull<T>::Form::box_alone;
    if (has_oriented_boxes(bvh.shape) && node.has_precise_bounds()) {
        hull.form = Hull<T>::Form::with_oriented_box;
        hull.oriented = oriented_boxes(bvh, node, read);
    } else if (bvh.shape == Shape::triangle) {
        hull.form = Hull<T>::Form::with_disc;
        hull.disc = discs(bvh, node, read);
    }
}

/// A lower bound on the distance between two hulls, of which the second is moved. It is negative if
/// they may meet. It is refined only while it is within `limit` in one of `lanes`.
template <class A, class B>
Double8 gap_between(const Hull<A>& a, const Hull<B>& b, const Pose& pose, OverlapTest test,
                    double limit, unsigned lanes) {
    const Vec3<Double8> apart =
        vec_cast<Double8>(pose.move(b.box.centre)) - vec_cast<Double8>(a.box.centre);
    const Vec3<Double8> on_own_axes = abs(apart) - vec_cast<Double8>(a.box.half_size) -
                                      vec_cast<Double8>(pose.turn_half_size(b.box.half_size));
    Double8 gap = max(max(on_own_axes[0], on_own_axes[1]), on_own_axes[2]);
    const auto is_settled = [&] { return ((gap <= Double8(limit)).bits() & lanes) == 0; };
    if (test == OverlapTest::boxes || is_settled()) return gap;

    // The axis points from the first toward the second.
    const auto try_axis = [&](const Vec3<Double8>& axis) {
        const Vec3<Double8> backward = Double8(-axis_shrink) * pose.turn_back(axis);
        gap = max(gap, fused_dot(axis, apart) - a.reach(axis) -
                           b.reach(backward) * Double8(1 / axis_shrink));
    };
    const auto try_either_way = [&](const Vec3<Double8>& axis) {
        if (is_settled()) return;
        try_axis(select(fused_dot(axis, apart) < Double8(0), Double8(-axis_shrink),
                        Double8(axis_shrink)) *
                 axis);
    };
    const auto unit = [](const Vec3<Double8>& v) {
        return Double8(1) / sqrt(fused_norm2(v) + Double8(0x1p-1000)) * v;
    };
    try_axis(unit(apart));
    a.for_each_thin_axis([&](const Vec3<A>& axis) { try_either_way(vec_cast<Double8>(axis)); });
    b.for_each_thin_axis(
        [&](const Vec3<B>& axis) { try_either_way(vec_cast<Double8>(pose.turn(axis))); });
    if (a.form == Hull<A>::Form::with_oriented_box && b.form == Hull<B>::Form::with_oriented_box) {
        try_either_way(unit(cross(vec_cast<Double8>(a.oriented.axes[0]),
                                  vec_cast<Double8>(pose.turn(b.oriented.axes[0])))));
    }
    return gap;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
