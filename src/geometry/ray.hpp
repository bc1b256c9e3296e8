// Rays and segments against a triangle. Whether the line meets the triangle is decided exactly,
// so no ray slips between two neighbours.
#pragma once

#include <optional>

#include "geometry/predicates.hpp"

namespace gts_bbox {

/// The points origin + t (head - tail) for t_min <= t <= t_max. A ray has a zero tail. A segment
/// has its origin there, which keeps its far end exact.
struct Ray {
    Point origin;
    Point tail;
    Point head;
    double t_min;
    double t_max;

    [[nodiscard]] Arrow direction() const { return {tail, head}; }
};

/// A parameter as a length on the ray's longest axis, where its speed is `speed`. It is moved by
/// more than the error of a t: back if `side` is -1, and on if that is 1.
inline double length_beside(double t, double speed, double side) {
    const double length = clamp(t * speed, -derived::largest_finite, derived::largest_finite);
    return length + side * (derived::t_error * abs(length) + derived::t_underflow);
}

struct RayHit {
    double t;    ///< within 2^-38 of the true value, relatively; on a border, correctly rounded
    int facing;  ///< 1 if the ray enters through the front, -1 if it leaves
    /// Bit i is set if the hit is exactly on the edge opposite corner i.
    unsigned edges;
    /// In proportion to the corners' weights; or all 0, if those take exact arithmetic.
    Point weights;

    [[nodiscard]] bool is_on_border() const { return edges != 0; }
};

/// Edges and corners belong to the triangle. A ray in its plane misses it, as do all rays if it is
/// degenerate.
std::optional<RayHit> hit_triangle(const Ray& ray, const Triangle& triangle);

/// The weights of the three corners in a hit.
Point barycentric_of(const Ray& ray, const Triangle& triangle, const RayHit& hit);

/// The hit's facing if the ray still hits once it is moved sideways by a vanishing (e, e^2), and
/// otherwise 0. The moved ray meets no edge, so these add up to 0 over a closed, oriented mesh.
int facing_when_nudged(const Ray& ray, const Triangle& triangle, const RayHit& hit);

/// A cheap test, for SIMD lanes, that is true only where `hit_triangle` finds nothing. The weights
/// are those of Moller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997). With
/// a `thickness`, it is true only if the line stays that far from the triangle.
template <class T>
auto surely_misses(const Vec3<T>& origin, const Vec3<T>& direction, const Vec3<T>& a,
                   const Vec3<T>& b, const Vec3<T>& c, double thickness) {
    const Vec3<T> ab = b - a;
    const Vec3<T> ac = c - a;
    const Vec3<T> from_a = origin - a;
    const Vec3<T> across = cross(direction, ac);
    const T u = dot(from_a, across);
    const T v = dot(direction, cross(from_a, ab));
    const T w = dot(ab, across) - u - v;
    const T size = max(max_norm(ab), max_norm(ac));
    const T error =
        max_norm(direction) * size *
            ((max_norm(from_a) + size) * T(derived::ray_side_error) + T(8 * thickness)) +
        T(derived::underflow_error);
    return min(T(0) - min(min(u, v), w), max(max(u, v), w)) > error;
}

}  // namespace gts_bbox
