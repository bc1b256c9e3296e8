// Geometry in GMP's rationals, by other methods than the library's.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "geometry/box.hpp"

namespace gts_bbox::test {

using Rational = mpq_class;
using RationalPoint = Vec3<Rational>;

inline RationalPoint exactly(const Point& p) {
    return vec_cast<Rational>(p);
}

/// The part of a convex polygon, segment or point where dot(x, normal) <= offset.
inline std::vector<RationalPoint> clipped(const std::vector<RationalPoint>& shape,
                                          const RationalPoint& normal, const Rational& offset) {
    std::vector<RationalPoint> rest;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const RationalPoint& a = shape[i];
        const RationalPoint& b = shape[(i + 1) % shape.size()];
        const Rational at_a = dot(a, normal) - offset;
        const Rational at_b = dot(b, normal) - offset;
        if (at_a <= 0) rest.push_back(a);
        if (sgn(at_a) * sgn(at_b) < 0) rest.push_back(a + Rational(at_a / (at_a - at_b)) * (b - a));
    }
    return rest;
}

/// The corners of the part of `shape` that lies in the triangle, which may be degenerate.
inline std::vector<RationalPoint> clipped(std::vector<RationalPoint> shape,
                                          const Triangle& triangle) {
    const std::array corners{exactly(triangle[0]), exactly(triangle[1]), exactly(triangle[2])};
    const RationalPoint normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    std::vector<RationalPoint> directions{normal, exactly({1, 0, 0}), exactly({0, 1, 0}),
                                          exactly({0, 0, 1})};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 4; ++j)
            directions.push_back(cross(corners[(i + 1) % 3] - corners[i], directions[j]));
    }
    for (const RationalPoint& direction : directions) {
        const auto [low, high] = std::minmax(
            {dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)});
        shape = clipped(clipped(shape, direction, high), Rational(-1) * direction, -low);
    }
    return shape;
}

inline std::vector<RationalPoint> polygon_of(const Triangle& t) {
    return {exactly(t[0]), exactly(t[1]), exactly(t[2])};
}

inline Rational distance2_to_segment(const RationalPoint& p, const RationalPoint& a,
                                     const RationalPoint& b) {
    const Rational length2 = norm2(b - a);
    const Rational t = length2 == 0 ? Rational(0) : Rational(dot(p - a, b - a) / length2);
    return norm2(p - a - std::clamp(t, Rational(0), Rational(1)) * (b - a));
}

inline Rational distance2_to_triangle(const Point& point, const Triangle& triangle) {
    const RationalPoint p = exactly(point);
    const std::vector<RationalPoint> t = polygon_of(triangle);
    const RationalPoint normal = cross(t[1] - t[0], t[2] - t[0]);
    bool is_over_face = true;
    Rational to_edges = norm2(p - t[0]);
    for (std::size_t i = 0; i < 3; ++i) {
        is_over_face = is_over_face && dot(cross(t[(i + 1) % 3] - t[i], p - t[i]), normal) > 0;
        to_edges = std::min(to_edges, distance2_to_segment(p, t[i], t[(i + 1) % 3]));
    }
    return is_over_face ? Rational(square(dot(p - t[0], normal)) / norm2(normal)) : to_edges;
}

}  // namespace gts_bbox::test
