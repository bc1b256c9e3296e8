#include "geometry/intersect.hpp"

#include <algorithm>

#include "geometry/predicates.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t next(std::size_t i) {
    return (i + 1) % 3;
}

int normal_sign(const Triangle& t, std::size_t axis) {
    return orientation_along(axis, t[0], t[1], t[2]);
}

/// Seen along `axis`, whether a convex shape is wholly beyond one of the triangle's edges.
/// `is_wholly_on(side, a, b)` says whether it is strictly on that side of the line ab.
template <class SideTest>
bool is_beyond_an_edge(const Triangle& t, std::size_t axis, SideTest is_wholly_on) {
    // A flat triangle runs along its line in both directions, so either side will do.
    const int outside = normal_sign(t, axis) < 0 ? 1 : -1;
    for (std::size_t i = 0; i < 3; ++i) {
        if (is_wholly_on(outside, t[i], t[next(i)])) return true;
    }
    return false;
}

/// Shapes in one plane meet if all three of their shadows do, as one of those is faithful.
bool coplanar_intersects(const Triangle& t, const Segment& s) {
    return !are_apart_along(0, t, s) && !are_apart_along(1, t, s) && !are_apart_along(2, t, s);
}

bool is_on_one_side(const Triangle& t, const Triangle& plane) {
    const int side = orientation(plane, t[0]);
    return side != 0 && orientation(plane, t[1]) == side && orientation(plane, t[2]) == side;
}

bool has_an_edge_meeting(const Triangle& t, const Triangle& other) {
    for (std::size_t i = 0; i < 3; ++i) {
        if (intersects(other, Segment{t[i], t[next(i)]})) return true;
    }
    return false;
}

/// A ray from a shared corner through any other common point leaves one triangle first, and does
/// so on that triangle's far side: the opposite edge or, if that holds the corner, its two ends.
bool far_side_meets(const Triangle& t, const Point& corner, const Triangle& other) {
    const auto i = static_cast<std::size_t>(std::find(t.begin(), t.end(), corner) - t.begin());
    const Point& b = t[next(i)];
    const Point& c = t[next(next(i))];
    if (!intersects(Triangle{b, c, c}, corner)) return intersects(other, Segment{b, c});
    return (b != corner && intersects(other, b)) || (c != corner && intersects(other, c));
}

/// For the triangles abc and abd.
bool overlap_beyond_edge(const Point& a, const Point& b, const Point& c, const Point& d) {
    if (orientation(a, b, c, d) != 0) return false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const int c_side = orientation_along(axis, a, b, c);
        const int d_side = orientation_along(axis, a, b, d);
        if (c_side != 0 || d_side != 0) return c_side == d_side;
    }
    // On one line, lexicographic order is the order along it.
    return std::max(c, d) < std::min(a, b) || std::min(c, d) > std::max(a, b);
}

/// Seen along `axis`, whether the triangle has an area, and each corner of `other` is strictly
/// beyond one of its edges or is an end of that edge. They then have no more in common than those
/// ends. This settles most neighbours and most slivers that lie side by side, with few signs.
bool is_beside(const Triangle& t, const Triangle& other, std::size_t axis) {
    const int inside = normal_sign(t, axis);
    if (inside == 0) return false;
    for (std::size_t i = 0; i < 3; ++i) {
        const Point& from = t[i];
        const Point& to = t[next(i)];
        if (std::ranges::all_of(other, [&](const Point& p) {
                return p == from || p == to || orientation_along(axis, from, to, p) == -inside;
            })) {
            return true;
        }
    }
    return false;
}

const Point& apex(const Triangle& t, const Point& a, const Point& b) {
    return t[0] != a && t[0] != b ? t[0] : t[1] != a && t[1] != b ? t[1] : t[2];
}

}  // namespace

bool is_degenerate(const Triangle& t) {
    return normal_sign(t, 0) == 0 && normal_sign(t, 1) == 0 && normal_sign(t, 2) == 0;
}

bool are_apart_along(std::size_t axis, const Triangle& triangle, const Segment& segment) {
    const auto side_of = [&](const Point& p) {
        return orientation_along(axis, segment[0], segment[1], p);
    };
    return std::abs(side_of(triangle[0]) + side_of(triangle[1]) + side_of(triangle[2])) == 3 ||
           is_beyond_an_edge(triangle, axis, [&](int side, const Point& a, const Point& b) {
               return orientation_along(axis, a, b, segment[0]) == side &&
                      orientation_along(axis, a, b, segment[1]) == side;
           });
}

bool intersects(const Triangle& triangle, const Point& point) {
    return overlaps(bounds_of(triangle), Box3{point, point}) && orientation(triangle, point) == 0 &&
           coplanar_intersects(triangle, {point, point});
}

bool intersects(const Triangle& triangle, const Segment& segment) {
    if (!overlaps(bounds_of(triangle), bounds_of(segment))) return false;
    const auto& [p, q] = segment;
    const int p_side = orientation(triangle, p);
    const int q_side = orientation(triangle, q);
    if (p_side * q_side > 0) return false;

    const auto turn = [&](std::size_t i) {
        return orientation(segment[0], segment[1], triangle[i], triangle[next(i)]);
    };
    if (p_side != 0 || q_side != 0) return !have_opposite_signs(turn(0), turn(1), turn(2));
    // Every point is "in the plane" of a degenerate triangle, which may still be skew.
    if (is_degenerate(triangle) && (turn(0) != 0 || turn(1) != 0)) return false;
    return coplanar_intersects(triangle, segment);
}

// The 13 separating axes: the box's 3, the 9 that show in the three shadows, and the normal.
bool intersects(const Triangle& triangle, const Box3& box) {
    if (!overlaps(bounds_of(triangle), box)) return false;
    Point frontmost{};
    Point rearmost{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t i = next(axis);
        const std::size_t j = next(i);
        if (is_beyond_an_edge(triangle, axis, [&](int side, const Point& a, const Point& b) {
                Point nearest{};
                nearest[i] = (b[j] > a[j]) == (side > 0) ? box.high[i] : box.low[i];
                nearest[j] = (b[i] > a[i]) == (side > 0) ? box.low[j] : box.high[j];
                return orientation_along(axis, a, b, nearest) == side;
            })) {
            return false;
        }
        const bool faces_up = normal_sign(triangle, axis) > 0;
        frontmost[axis] = faces_up ? box.high[axis] : box.low[axis];
        rearmost[axis] = faces_up ? box.low[axis] : box.high[axis];
    }
    return orientation(triangle, frontmost) >= 0 && orientation(triangle, rearmost) <= 0;
}

bool intersects(const Triangle& a, const Triangle& b) {
    if (is_on_one_side(a, b) || is_on_one_side(b, a)) return false;
    return has_an_edge_meeting(a, b) || has_an_edge_meeting(b, a);
}

bool intersects_beyond_shared(const Triangle& a, const Triangle& b) {
    const std::size_t axis = largest_axis(abs(vector_area(a)));
    if (is_beside(a, b, axis) || is_beside(b, a, axis)) return false;
    Triangle shared{};
    std::size_t count = 0;
    for (const auto* corner = a.begin(); corner != a.end(); ++corner) {
        const bool is_repeat = std::find(a.begin(), corner, *corner) != corner;
        if (!is_repeat && std::find(b.begin(), b.end(), *corner) != b.end()) {
            shared[count++] = *corner;
        }
    }
    const auto& [p, q, third] = shared;
    switch (count) {
        case 0:
            return intersects(a, b);
        case 1:
            return far_side_meets(a, p, b) || far_side_meets(b, p, a);
        case 2:
            return overlap_beyond_edge(p, q, apex(a, p, q), apex(b, p, q));
        default:
            return true;
    }
}

int side_of_edge(const Point& a, const Point& b, const AxisRay& ray) {
    if (const int side = orientation_along(ray.axis, a, b, ray.origin); side != 0) return side;
    const std::size_t i = next(ray.axis);
    const std::size_t j = next(i);
    return a[j] != b[j] ? sign(a[j] - b[j]) : sign(b[i] - a[i]);
}

[[gnu::flatten]] int line_crossing(const Triangle& triangle, const AxisRay& ray) {
    const auto& [a, b, c] = triangle;
    return (side_of_edge(a, b, ray) + side_of_edge(b, c, ray) + side_of_edge(c, a, ray)) / 3 *
           ray.direction;
}

int crossing(const Triangle& triangle, const AxisRay& ray) {
    const int facing = line_crossing(triangle, ray);
    return facing != 0 && orientation(triangle, ray.origin) == -facing ? facing : 0;
}

}  // namespace gts_bbox
