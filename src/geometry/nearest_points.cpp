#include "geometry/nearest_points.hpp"

#include <algorithm>

#include "geometry/distance.hpp"
#include "geometry/intersect.hpp"
#include "geometry/predicates.hpp"

namespace gts_bbox {
namespace {

constexpr NearestPoints none{std::numeric_limits<double>::infinity(), {}, {}};

void keep_if_nearer(NearestPoints& best, const NearestPoints& other) {
    if (other.distance2 < best.distance2) best = other;
}

void try_point(NearestPoints& best, const Point& p, const Triangle& t) {
    const Projection<double> projection = project_on_triangle(p, t[0], t[1], t[2]);
    if (projection.distance2 < best.distance2)
        best = {projection.distance2, p, point_at(t, weights_of(projection))};
}

NearestPoints from_corners(const Triangle& from, const Triangle& to) {
    NearestPoints best = none;
    for (const Point& corner : from) try_point(best, corner, to);
    return best;
}

/// Each from its lesser end, whichever way the triangle turns.
std::array<Segment, 3> edges_of(const Triangle& t) {
    const auto edge = [](const Point& a, const Point& b) {
        return a < b ? Segment{a, b} : Segment{b, a};
    };
    return {edge(t[0], t[1]), edge(t[1], t[2]), edge(t[2], t[0])};
}

/// Only between their inner points. Gram-Schmidt keeps the distance right on nearly parallel edges,
/// where the place is ill determined.
void try_edges(NearestPoints& best, const Segment& a, const Segment& b) {
    using detail::coefficient_along;
    const Point along_a = a[1] - a[0];
    const Point along_b = b[1] - b[0];
    const Point start = b[0] - a[0];
    const double start_on_a = coefficient_along(start, along_a);
    const double b_on_a = coefficient_along(along_b, along_a);
    const Point start_across = start - start_on_a * along_a;
    const Point b_across = along_b - b_on_a * along_a;
    const double t = clamp(-coefficient_along(start_across, b_across), 0.0, 1.0);
    const double s = start_on_a + t * b_on_a;
    if (min(s, t) > 0 && max(s, t) < 1) {
        keep_if_nearer(
            best, {norm2(start_across + t * b_across), a[0] + s * along_a, b[0] + t * along_b});
    }
}

/// Tries where each edge of `t` passes through the plane of `other`.
void try_piercings(NearestPoints& best, const Triangle& t, const Triangle& other) {
    const auto& [a, b, c] = other;
    for (const auto& [from, to] : edges_of(t)) {
        if (orientation(other, from) * orientation(other, to) >= 0) continue;
        const double fraction = quotient(TripleProduct({from, a}, {a, b}, {a, c}),
                                         TripleProduct({from, to}, {a, b}, {a, c}));
        try_point(best, from + fraction * (to - from), other);
    }
}

std::array<Triangle, 12> sides_of(const Box3& box) {
    std::array<Triangle, 12> sides{};
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const std::size_t axis = i / 4;
        Point low = box.low;
        Point high = box.high;
        low[axis] = high[axis] = (i / 2 % 2 == 0 ? box.low : box.high)[axis];
        Point between = low;
        between[(axis + 1 + i % 2) % 3] = high[(axis + 1 + i % 2) % 3];
        sides[i] = {low, between, high};
    }
    return sides;
}

}  // namespace

[[gnu::flatten]] NearestPoints nearest_points(const Triangle& a, const Triangle& b) {
    NearestPoints best = from_corners(a, b);
    keep_if_nearer(best, from_corners(b, a).swapped());
    const std::array<Segment, 3> edges_of_b = edges_of(b);
    for (const Segment& edge : edges_of(a)) {
        for (const Segment& other : edges_of_b) try_edges(best, edge, other);
    }
    return best;
}

NearestPoints nearest_points(const Triangle& triangle, const Box3& box) {
    NearestPoints best = none;
    for (const Triangle& side : sides_of(box)) keep_if_nearer(best, nearest_points(triangle, side));
    return best;
}

NearestPoints nearest_points(const Box3& a, const Box3& b) {
    const Point on_a = nearest_in_box(b.low, a.low, a.high);
    const Point on_b = nearest_in_box(on_a, b.low, b.high);
    return {norm2(on_b - on_a), on_a, on_b};
}

Point common_point(const Triangle& a, const Triangle& b) {
    NearestPoints best = nearest_points(a, b);
    try_piercings(best, a, b);
    try_piercings(best, b, a);
    return best.on_first;
}

Point common_point(const Triangle& triangle, const Box3& box) {
    for (const Triangle& side : sides_of(box)) {
        if (intersects(triangle, side)) return common_point(triangle, side);
    }
    return triangle[0];
}

}  // namespace gts_bbox
