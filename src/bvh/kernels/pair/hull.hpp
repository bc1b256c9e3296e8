// How far apart the children of two trees are at least, by separating axes. Any axis gives a right
// bound. Compare Gottschalk, Lin and Manocha, "OBBTree" (1996).
#pragma once

#include "bvh/kernels/precise.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Keeps an axis no longer than 1, before or after a rotation that is a little off.
inline constexpr double axis_shrink = 1 - 4 * chosen::rotation_tolerance;

/// A pose, and what is needed to move bounds by it.
struct Mover {
    explicit Mover(const Pose& given) : pose(given), is_rigid(given.is_rigid()) {
        if (is_rigid) return;
        normals = pose.normalised().cofactors();
        stretch = pose.stretch();
    }

    const Pose& pose;
    bool is_rigid;
    double stretch = 1;
    Pose normals{};  ///< unless it is rigid
};

inline Vec3<Double8> at_most_unit(const Vec3<Double8>& v) {
    return Double8(1) / sqrt(fused_norm2(v) + Double8(derived::least_square)) * v;
}

/// Whether a box of that half-size is several times as long as it is wide.
template <class T>
auto is_long(const Vec3<T>& half_size) {
    return T(0.75) * sum_of_sizes(half_size) < max_norm(half_size);
}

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
            const Double8 sine = sqrt(Double8(1 + derived::float_margin) - square(cosine));
            // Across the normal, either the disc's rim or the box may be the nearer.
            const Double8 across =
                min(sine * Double8(disc.radius),
                    fused_dot(abs(axis - cosine * lanes(disc.normal)), lanes(box.half_size)));
            return min(of_box, multiply_add(cosine, Double8(disc.offset),
                                            multiply_add(abs(cosine), Double8(disc.half_thickness),
                                                         across)));
        }
        if (form == Form::box_alone) return of_box;
        const Vec3<Double8> turned{fused_dot(axis, lanes(oriented.axes[0])),
                                   fused_dot(axis, lanes(oriented.axes[1])),
                                   fused_dot(axis, lanes(oriented.axes[2]))};
        return min(of_box, fused_dot(turned, lanes(oriented.offset)) +
                               fused_dot(abs(turned), lanes(oriented.half_size)));
    }

    /// The same once it is moved.
    [[nodiscard]] Double8 reach(const Vec3<Double8>& axis, const Mover& mover) const {
        const Vec3<Double8> own_axis = mover.pose.turn_back(axis);
        Double8 length(1 / axis_shrink);
        Double8 inverse(axis_shrink);
        if (!mover.is_rigid) [[unlikely]] {
            length = sqrt(fused_norm2(own_axis) + Double8(derived::least_square));
            inverse = Double8(1) / length;
        }
        return length * reach(inverse * own_axis);
    }

    /// The direction in which it is longest.
    [[nodiscard]] Vec3<Double8> along() const {
        if (form == Form::with_oriented_box) return vec_cast<Double8>(oriented.axes[0]);
        const auto size = vec_cast<Double8>(box.half_size);
        const auto on = [&](std::size_t k) {
            return select(size[k] < max_norm(size), Double8(0), Double8(1));
        };
        return at_most_unit({on(0), on(1), on(2)});
    }

    [[nodiscard]] bool may_be_slender(unsigned lanes) const {
        if (form == Form::with_oriented_box) return true;
        if constexpr (std::is_same_v<T, double>) {
            return is_long(box.half_size);
        } else {
            return (is_long(box.half_size).bits() & lanes) != 0;
        }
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

/// The gap between two hulls along one axis, which is at most a unit long and may point either way.
template <class A, class B>
Double8 gap_along(const Vec3<Double8>& axis, const Hull<A>& a, const Hull<B>& b, const Mover& mover,
                  const Vec3<Double8>& apart) {
    const Vec3<Double8> forward =
        select(fused_dot(axis, apart) < Double8(0), Double8(-1), Double8(1)) * axis;
    return fused_dot(forward, apart) - a.reach(forward) - b.reach(Double8(-1) * forward, mover);
}

/// Two long hulls are parted across both of them; or, if they are parallel, straight across one.
template <class A, class B>
[[gnu::noinline, gnu::flatten]] Double8 gap_across_lengths(const Hull<A>& a, const Hull<B>& b,
                                                           const Mover& mover,
                                                           const Vec3<Double8>& apart) {
    const Vec3<Double8> along = a.along();
    const std::array directions{cross(along, at_most_unit(mover.pose.turn(b.along()))),
                                apart - fused_dot(apart, along) * along};
    Double8 gap(-no_limit);
#pragma GCC unroll 1
    for (const Vec3<Double8>& direction : directions)
        gap = max(gap, gap_along(at_most_unit(direction), a, b, mover, apart));
    return gap;
}

/// A lower bound on the distance between two hulls, of which the second is moved. It is negative if
/// they may meet. It is refined only while it is within `limit` in one of `lanes`.
template <class A, class B>
Double8 gap_between(const Hull<A>& a, const Hull<B>& b, const Mover& mover, OverlapTest test,
                    double limit, unsigned lanes) {
    const Pose& pose = mover.pose;
    const Vec3<Double8> apart =
        vec_cast<Double8>(pose.move(b.box.centre)) - vec_cast<Double8>(a.box.centre);
    const Vec3<Double8> on_own_axes = abs(apart) - vec_cast<Double8>(a.box.half_size) -
                                      vec_cast<Double8>(pose.turn_half_size(b.box.half_size));
    Double8 gap = max(max(on_own_axes[0], on_own_axes[1]), on_own_axes[2]);
    const auto open_lanes = [&] { return (gap <= Double8(limit)).bits() & lanes; };
    if (test == OverlapTest::boxes || open_lanes() == 0) return gap;

    Vec3<Double8> axes[5];
    std::size_t count = 0;
    axes[count++] = at_most_unit(apart);
    a.for_each_thin_axis(
        [&](const Vec3<A>& axis) { axes[count++] = vec_cast<Double8>(A(axis_shrink) * axis); });
    b.for_each_thin_axis([&](const Vec3<B>& axis) {
        axes[count++] = mover.is_rigid ? vec_cast<Double8>(B(axis_shrink) * pose.turn(axis))
                                       : at_most_unit(vec_cast<Double8>(mover.normals.turn(axis)));
    });
#pragma GCC unroll 1
    for (const Vec3<Double8>& axis : std::span(axes, count)) {
        gap = max(gap, gap_along(axis, a, b, mover, apart));
        if (open_lanes() == 0) return gap;
    }
    if (a.may_be_slender(open_lanes()) && b.may_be_slender(open_lanes()))
        gap = max(gap, gap_across_lengths(a, b, mover, apart));
    return gap;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
