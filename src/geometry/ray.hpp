// Rays and segments against a triangle. Whether the line meets the triangle is decided exactly,
// so no ray slips between two neighbours.
#pragma once

#include <limits>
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

/// What doubles tell of a ray and a triangle, or of one in each lane.
template <class T>
struct HitEstimate {
    using Flag = decltype(T() < T());

    HitEstimate(const Vec3<T>& origin, const Vec3<T>& direction, const T& t_min, const T& t_max,
                const std::array<Vec3<T>, 3>& triangle) {
        const auto& [a, b, c] = triangle;
        weights = {estimate_triple_product(direction, b - origin, c - b),
                   estimate_triple_product(direction, c - origin, a - c),
                   estimate_triple_product(direction, a - origin, b - a)};
        const auto& [u, v, w] = weights;
        const Flag has_signs =
            both(both(u.has_certain_sign(), v.has_certain_sign()), w.has_certain_sign());
        is_beside = both(has_signs, both(min(min(u.value, v.value), w.value) < T(0),
                                         max(max(u.value, v.value), w.value) > T(0)));
        total = u.value + v.value + w.value;
        const EstimateOf<T> height = estimate_triple_product(a - origin, b - a, c - a);
        const EstimateOf<T> speed = estimate_triple_product(direction, b - a, c - a);
        const auto is_accurate = [](const EstimateOf<T>& each) {
            return each.error <= T(derived::t_tolerance) * abs(each.value);
        };
        const Flag are_accurate =
            both(both(is_accurate(height), is_accurate(speed)),
                 u.error + v.error + w.error <= T(derived::weight_tolerance) * abs(total));
        // A quotient that would overflow is left to exact arithmetic, as one that underflows is.
        using Limits = std::numeric_limits<double>;
        t = height.value / select(are_accurate, speed.value, T(1));
        const T size = min(abs(t), T(Limits::max()));
        const T doubt = T(4 * derived::t_tolerance) * size;
        const T finite = clamp(t, T(Limits::lowest()), T(Limits::max()));
        const Flag is_normal = both(T(Limits::min()) <= size, abs(t) <= size);
        const Flag is_off_ends = min(abs(finite - t_min), abs(finite - t_max)) > doubt;
        is_certain = both(both(has_signs, are_accurate), both(is_normal, is_off_ends));
    }

    std::array<EstimateOf<T>, 3> weights;
    T total;
    T t;
    Flag is_beside;   ///< the line misses it
    Flag is_certain;  ///< unless it is beside, the line hits it at `t`, which is plainly in range
                      ///< or not
};

/// Edges and corners belong to the triangle. A ray in its plane misses it, as do all rays if it is
/// degenerate.
std::optional<RayHit> hit_triangle(const Ray& ray, const Triangle& triangle);

/// The weights of the three corners in a hit.
Point barycentric_of(const Ray& ray, const Triangle& triangle, const RayHit& hit);

/// The hit's facing if the ray still hits once it is moved sideways by a vanishing (e, e^2), and
/// otherwise 0. The moved ray meets no edge, so these add up to 0 over a closed, oriented mesh.
int facing_when_nudged(const Ray& ray, const Triangle& triangle, const RayHit& hit);

}  // namespace gts_bbox
