// The solid angle of a triangle, for one number or SIMD lanes.
#pragma once

#include <limits>
#include <numbers>

#include "geometry/vec.hpp"

namespace gts_bbox {

namespace detail {

/// atan2, from a function that gives the arc tangent from 0 to 1. It is 0 wherever y is.
template <class T, class Atan>
T atan2_by(T y, T x, Atan atan) {
    const T zero(0);
    const T longer = max(max(abs(x), abs(y)), T(std::numeric_limits<double>::min()));
    T angle = atan(min(abs(x), abs(y)) / longer);
    angle = select(abs(y) > abs(x), T(std::numbers::pi / 2) - angle, angle);
    angle = select(x < zero, T(std::numbers::pi) - angle, angle);
    return select(y > zero, angle, select(y < zero, zero - angle, zero));
}

template <class T>
T halved_angle(T tangent) {
    return tangent / (T(1) + sqrt(T(1) + square(tangent)));
}

template <int terms, class T>
T atan_series(T tangent) {
    T series(0);
    for (int power = 2 * terms - 1; power > 0; power -= 2)
        series = T(1.0 / power) - square(tangent) * series;
    return tangent * series;
}

}  // namespace detail

/// atan2 from + - * / and sqrt alone, so that every CPU and C library gives the same bits.
template <class T>
T portable_atan2(T y, T x) {
    using namespace detail;
    // Halving the angle twice brings the tangent under 0.2, where 11 terms reach full precision.
    return atan2_by(y, x, [](T tangent) {
        return T(4) * atan_series<11>(halved_angle(halved_angle(tangent)));
    });
}

/// The same to 2e-5 of the angle, and to far less for a small one.
template <class T>
T rough_atan2(T y, T x) {
    return detail::atan2_by(y, x, [](T tangent) {
        // The Pade approximant of degree 7 over 6.
        const T s = square(tangent);
        return tangent * (T(15015) + s * (T(19250) + s * (T(5943) + s * T(256)))) /
               (T(15015) + s * (T(24255) + s * (T(11025) + s * T(1225))));
    });
}

/// Seen from the origin; positive from behind the triangle, and 0 from its plane. After Van
/// Oosterom and Strackee, "The Solid Angle of a Plane Triangle" (1983).
template <class T, class Atan2 = T (*)(T, T)>
T solid_angle(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c,
              Atan2 atan2 = portable_atan2<T>) {
    const T to_a = norm(a);
    const T to_b = norm(b);
    const T to_c = norm(c);
    return T(2) * atan2(dot(a, cross(b - a, c - a)), to_a * to_b * to_c + dot(a, b) * to_c +
                                                         dot(b, c) * to_a + dot(c, a) * to_b);
}

}  // namespace gts_bbox
