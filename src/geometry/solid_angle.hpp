// The solid angle of a triangle, for one number or SIMD lanes.
#pragma once

#include <limits>
#include <numbers>

#include "geometry/vec.hpp"

namespace gts_bbox {

/// atan2 from + - * / and sqrt alone, so that every CPU and C library gives the same bits.
/// It is 0 wherever y is.
template <class T>
T portable_atan2(T y, T x) {
    const T zero(0);
    const T one(1);
    const T longer = max(max(abs(x), abs(y)), T(std::numeric_limits<double>::min()));
    T tangent = min(abs(x), abs(y)) / longer;
    // Halving the angle twice brings the tangent under 0.2, where 11 terms reach full precision.
    tangent = tangent / (one + sqrt(one + square(tangent)));
    tangent = tangent / (one + sqrt(one + square(tangent)));
    T series = zero;
    for (int power = 21; power > 0; power -= 2) series = T(1.0 / power) - square(tangent) * series;

    T angle = T(4) * tangent * series;
    angle = select(abs(y) > abs(x), T(std::numbers::pi / 2) - angle, angle);
    angle = select(x < zero, T(std::numbers::pi) - angle, angle);
    return select(y > zero, angle, select(y < zero, zero - angle, zero));
}

/// Seen from the origin; positive from behind the triangle, and 0 from its plane. After Van
/// Oosterom and Strackee, "The Solid Angle of a Plane Triangle" (1983).
template <class T>
T solid_angle(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c) {
    const T to_a = norm(a);
    const T to_b = norm(b);
    const T to_c = norm(c);
    return T(2) * portable_atan2(
                      dot(a, cross(b - a, c - a)),
                      to_a * to_b * to_c + dot(a, b) * to_c + dot(b, c) * to_a + dot(c, a) * to_b);
}

}  // namespace gts_bbox
