// From a point to a segment, a triangle or a box: the kernels that decide every distance.
// They are branch-free, and raise neither invalid-operation nor division-by-zero within
// `max_coordinate`. docs/numerics.md derives their accuracy.
#pragma once

#include <limits>

#include "geometry/vec.hpp"

namespace gts_bbox {

/// The nearest point of a segment or triangle: a + u (b - a) + v (c - a).
template <class T>
struct Projection {
    T distance2;
    T u;
    T v;
};

namespace detail {

/// The multiple of `axis` nearest to `a`; 0 for a zero axis.
template <class T>
T coefficient_along(const Vec3<T>& a, const Vec3<T>& axis) {
    return dot(a, axis) / max(norm2(axis), T(std::numeric_limits<double>::min()));
}

template <class T, class Mask>
void keep_if_nearer(Projection<T>& best, Mask is_valid, const Projection<T>& other) {
    const T distance2 = select(is_valid, other.distance2, best.distance2);
    const auto is_nearer = distance2 < best.distance2;
    best = {min(distance2, best.distance2), select(is_nearer, other.u, best.u),
            select(is_nearer, other.v, best.v)};
}

template <class T>
struct LineFoot {
    T distance2;
    T offset;  ///< -1 at the edge's start, 1 at its end

    [[nodiscard]] auto is_on_edge() const { return abs(offset) < T(1); }
    [[nodiscard]] T fraction() const { return T(0.5) * (T(1) + offset); }
};

/// Measured from the midpoint, so that reversing the edge changes signs and no other bit:
/// triangles that share an edge then tie exactly, and the lowest id can win.
template <class T>
LineFoot<T> foot_on_line(const Vec3<T>& from_start, const Vec3<T>& from_end, const Vec3<T>& edge) {
    const Vec3<T> twice_from_middle = from_start + from_end;
    const T offset = coefficient_along(twice_from_middle, edge);
    return {T(0.25) * norm2(twice_from_middle - offset * edge), offset};
}

}  // namespace detail

template <class T>
Projection<T> project_on_segment(const Vec3<T>& p, const Vec3<T>& a, const Vec3<T>& b) {
    const Vec3<T> from_a = p - a;
    const Vec3<T> from_b = p - b;
    const T zero(0);
    Projection<T> best{norm2(from_a), zero, zero};
    detail::keep_if_nearer(best, true, {norm2(from_b), T(1), zero});
    const auto foot = detail::foot_on_line(from_a, from_b, b - a);
    detail::keep_if_nearer(best, foot.is_on_edge(), {foot.distance2, foot.fraction(), zero});
    return best;
}

/// The nearest of three corners, three edges and the face. Each candidate is a point of the
/// triangle, so no region has to be classified correctly and a degenerate triangle is no exception.
template <class T>
Projection<T> project_on_triangle(const Vec3<T>& p, const Vec3<T>& a, const Vec3<T>& b,
                                  const Vec3<T>& c) {
    using detail::coefficient_along;
    using detail::keep_if_nearer;
    const Vec3<T> from_a = p - a;
    const Vec3<T> from_b = p - b;
    const Vec3<T> from_c = p - c;
    const Vec3<T> ab = b - a;
    const Vec3<T> ac = c - a;
    const T zero(0);
    const T one(1);

    Projection<T> best = project_on_segment(p, a, b);
    keep_if_nearer(best, true, {norm2(from_c), zero, one});
    const auto on_ac = detail::foot_on_line(from_a, from_c, ac);
    keep_if_nearer(best, on_ac.is_on_edge(), {on_ac.distance2, zero, on_ac.fraction()});
    const auto on_bc = detail::foot_on_line(from_b, from_c, c - b);
    keep_if_nearer(best, on_bc.is_on_edge(),
                   {on_bc.distance2, one - on_bc.fraction(), on_bc.fraction()});

    // Modified Gram-Schmidt stays accurate on slivers, where a normal or the normal equations
    // lose half their digits.
    const T p_along = coefficient_along(from_a, ab);
    const T c_along = coefficient_along(ac, ab);
    const Vec3<T> p_across = from_a - p_along * ab;
    const Vec3<T> c_across = ac - c_along * ab;
    const T v = clamp(coefficient_along(p_across, c_across), zero, one);
    const T u = p_along - v * c_along;
    keep_if_nearer(best, both(min(u, v) > zero, u + v < one),
                   {norm2(p_across - v * c_across), u, v});
    return best;
}

inline Point weights_of(const Projection<double>& projection) {
    return {max(1 - projection.u - projection.v, 0.0), projection.u, projection.v};
}

/// Stepping from the heaviest corner returns a corner, or a shared coordinate, exactly.
inline Point point_at(const Triangle& t, const Point& weights) {
    const Point& base = t[largest_axis(weights)];
    return base +
           (weights[0] * (t[0] - base) + weights[1] * (t[1] - base) + weights[2] * (t[2] - base));
}

template <class T>
Vec3<T> nearest_in_box(const Vec3<T>& p, const Vec3<T>& low, const Vec3<T>& high) {
    return min(max(p, low), high);
}

}  // namespace gts_bbox
