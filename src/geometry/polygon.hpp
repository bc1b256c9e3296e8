// Convex polygons in space. One may be flat, and so stand for a segment or a point.
#pragma once

#include <span>
#include <vector>

#include "geometry/box.hpp"
#include "geometry/plane.hpp"
#include "geometry/predicates.hpp"

namespace gts_bbox {

using Polygon = std::vector<Point>;

/// Whether some of the points are behind the plane by more than `slack`, and whether some are
/// before it.
inline std::array<bool, 2> sides_of(std::span<const Point> points, const Plane& plane,
                                    double slack) {
    double low = 0;
    double high = 0;
    for (const Point& p : points) {
        low = min(low, plane.height_of(p));
        high = max(high, plane.height_of(p));
    }
    return {(low < -slack), (high > slack)};
}

/// The planes that stand upright on a triangle's edges, facing outward.
inline std::array<Plane, 3> walls_around(const Triangle& t) {
    const Point normal = unit_normal(t);
    const auto side = [&](const Point& from, const Point& to) {
        return Plane{from, cross(unit_vector(to - from), normal)};
    };
    return {side(t[0], t[1]), side(t[1], t[2]), side(t[2], t[0])};
}

/// Where the height is 0. The two heights have opposite signs.
inline Point between(const Point& a, double a_height, const Point& b, double b_height) {
    return a + a_height / (a_height - b_height) * (b - a);
}

/// Appends the corners of the part behind the plane if `side` is 0, and before it if that is 1. A
/// corner within `slack` of the plane counts as in it.
inline void append_part(std::span<const Point> polygon, const Plane& plane, std::size_t side,
                        double slack, std::vector<Point>& corners) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point& next = polygon[i + 1 == polygon.size() ? 0 : i + 1];
        const double height = plane.height_of(polygon[i]);
        const double next_height = plane.height_of(next);
        if ((side == 0 ? height : -height) <= slack) corners.push_back(polygon[i]);
        if (min(height, next_height) < -slack && max(height, next_height) > slack)
            corners.push_back(between(polygon[i], height, next, next_height));
    }
}

inline Polygon part_of(std::span<const Point> polygon, const Plane& plane, std::size_t side,
                       double slack = 0) {
    Polygon part;
    part.reserve(polygon.size() + 1);
    append_part(polygon, plane, side, slack, part);
    return part;
}

inline Point mean_of(std::span<const Point> points) {
    Point sum{};
    for (const Point& p : points) sum = sum + (p - points[0]);
    return points[0] + 1 / static_cast<double>(points.size()) * sum;
}

/// The one that comes first, among edges of equal length.
inline Point longest_edge_of(std::span<const Point> polygon) {
    Point longest{};
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point edge = polygon[(i + 1) % polygon.size()] - polygon[i];
        if (max_norm(edge) > max_norm(longest)) longest = edge;
    }
    return longest;
}

/// The points that are least and farthest along a direction.
inline Segment ends_along(std::span<const Point> points, const Point& direction) {
    Segment ends{points[0], points[0]};
    for (const Point& p : points) {
        if (dot(direction, p - ends[0]) < 0) ends[0] = p;
        if (dot(direction, p - ends[1]) > 0) ends[1] = p;
    }
    return ends;
}

/// Across its longest edge, to within a small factor.
inline double rough_width(const Triangle& t) {
    return 2 * max_norm(vector_area(t)) / max(size_of(bounds_of(t)), derived::least_length);
}

inline double width_along(std::span<const Point> points, const Point& direction) {
    const auto [low, high] = ends_along(points, direction);
    return dot(direction, high - low);
}

}  // namespace gts_bbox
