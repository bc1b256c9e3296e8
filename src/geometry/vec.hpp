// Small vectors over any number type: a double, SIMD lanes or an exact number.
// Sums run in x, y, z order, which bit-identity with libgts depends on.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "geometry/scalar.hpp"

namespace gts_bbox {

template <class T>
struct Vec3 : std::array<T, 3> {};

using Point = Vec3<double>;
using Segment = std::array<Point, 2>;
using Triangle = std::array<Point, 3>;

template <class T>
Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

template <class T>
Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

template <class T>
Vec3<T> operator*(const std::type_identity_t<T>& factor, const Vec3<T>& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}

template <class T>
T dot(const Vec3<T>& a, const Vec3<T>& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T>
Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class T>
T norm2(const Vec3<T>& a) {
    return dot(a, a);
}

template <class T>
T norm(const Vec3<T>& a) {
    return sqrt(norm2(a));
}

template <class T>
Vec3<T> abs(const Vec3<T>& a) {
    return {abs(a[0]), abs(a[1]), abs(a[2])};
}

template <class T>
Vec3<T> min(const Vec3<T>& a, const Vec3<T>& b) {
    return {min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])};
}

template <class T>
Vec3<T> max(const Vec3<T>& a, const Vec3<T>& b) {
    return {max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])};
}

template <class T>
T max_norm(const Vec3<T>& a) {
    return max(max(abs(a[0]), abs(a[1])), abs(a[2]));
}

/// Converts each component; into SIMD lanes, that is a broadcast.
template <class To, class From>
Vec3<To> vec_cast(const Vec3<From>& a) {
    return {To(a[0]), To(a[1]), To(a[2])};
}

inline std::size_t largest_axis(const Point& a) {
    const std::size_t axis = a[1] > a[0] ? 1 : 0;
    return a[2] > a[axis] ? 2 : axis;
}

/// False for NaN too. The comparisons are quiet, so a NaN raises no floating-point exception.
inline bool is_in_range(double coordinate) {
    return std::islessequal(abs(coordinate), max_coordinate);
}

inline bool is_in_range(const Point& p) {
    return is_in_range(p[0]) && is_in_range(p[1]) && is_in_range(p[2]);
}

/// Of length 1, whatever the scale; or 0, if `a` is.
inline Point unit_vector(const Point& a) {
    const double size = max_norm(a);
    if (size == 0) return a;
    const Point scaled{a[0] / size, a[1] / size, a[2] / size};
    return (1 / norm(scaled)) * scaled;
}

/// Of length 1, for a vector of that length.
inline Point any_perpendicular(const Point& a) {
    return unit_vector(cross(a, abs(a[0]) < 0.7 ? Point{1, 0, 0} : Point{0, 1, 0}));
}

/// Perpendicular to the triangle, and as long as its area.
inline Point vector_area(const Triangle& t) {
    return 0.5 * cross(t[1] - t[0], t[2] - t[0]);
}

inline Point centroid(const Triangle& t) {
    return t[0] + (1.0 / 3) * ((t[1] - t[0]) + (t[2] - t[0]));
}

}  // namespace gts_bbox
