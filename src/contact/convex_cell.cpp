#include "contact/convex_cell.hpp"

#include "geometry/predicates.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// The corners of the hull of points in a plane, after Andrew, "Another Efficient Algorithm for
/// Convex Hulls in Two Dimensions" (1979). It leaves out those within `slack` of a side.
std::vector<Point> hull_in(const Plane& plane, std::vector<Point> points, double slack) {
    if (points.size() < 4) return points;
    const std::size_t axis = largest_axis(abs(plane.normal));
    std::ranges::sort(points, {}, [&](const Point& p) {
        return std::tuple(p[(axis + 1) % 3], p[(axis + 2) % 3], p[axis]);
    });
    // Exactly: with rounding, two points that nearly coincide could shield inner ones, whose
    // number would then be squared by each cut.
    const auto turns_left = [&](const Point& a, const Point& b, const Point& c) {
        return orientation_along(axis, a, b, c) == sign(plane.normal[axis]);
    };
    const auto turn = [&](const Point& a, const Point& b, const Point& c) {
        return dot(plane.normal, cross(b - a, c - a));
    };
    std::vector<Point> hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const Point& p : points) {
            while (hull.size() > start + 1 && !turns_left(hull.end()[-2], hull.back(), p))
                hull.pop_back();
            hull.push_back(p);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    for (std::size_t i = 0; i < hull.size() && hull.size() > 3;) {
        const Point& before = hull[(i + hull.size() - 1) % hull.size()];
        const Point& after = hull[(i + 1) % hull.size()];
        const bool is_between =
            dot(hull[i] - before, after - hull[i]) >= 0 || max_norm(hull[i] - before) <= slack;
        if (is_between && turn(before, hull[i], after) <= slack * norm(after - before)) {
            hull.erase(hull.begin() + static_cast<std::ptrdiff_t>(i));
        } else {
            ++i;
        }
    }
    return hull;
}

}  // namespace

void ConvexCell::add(const Triangle& triangle, std::uint32_t surface) {
    const Point normal = unit_normal(triangle);
    if (normal == Point{}) return;
    shards.push_back({normal, static_cast<std::uint32_t>(shard_corners_.size()), 3, surface});
    shard_corners_.insert(shard_corners_.end(), triangle.begin(), triangle.end());
}

// Every two corners on either side are tried, so that no topology can come out inconsistent.
void ConvexCell::split_corners(const Plane& plane, double slack,
                               std::array<ConvexCell, 2>& parts) const {
    std::vector<Point> section;
    for (const Point& p : corners) {
        const double height = plane.height_of(p);
        (abs(height) <= slack ? section : parts[height > 0 ? 1 : 0].corners).push_back(p);
    }
    for (const Point& a : parts[0].corners) {
        for (const Point& b : parts[1].corners)
            section.push_back(between(a, plane.height_of(a), b, plane.height_of(b)));
    }
    spend(section.size());
    section = hull_in(plane, std::move(section), slack / 4);
    for (ConvexCell& part : parts) {
        if (!part.corners.empty())
            part.corners.insert(part.corners.end(), section.begin(), section.end());
    }
}

std::array<ConvexCell, 2> ConvexCell::split(const Plane& plane, double slack) const {
    std::array<ConvexCell, 2> parts;
    split_corners(plane, slack, parts);
    for (std::size_t turn = 0; turn < shards.size(); ++turn) {
        spend_in_turn(turn);
        const std::span<const Point> polygon = corners_of(shards[turn]);
        const std::array<bool, 2> sides = sides_of(polygon, plane, slack);
        for (std::size_t side = 0; side < 2; ++side) {
            if (!sides[side] || parts[side].corners.empty()) continue;
            std::vector<Point>& kept = parts[side].shard_corners_;
            const auto first = static_cast<std::uint32_t>(kept.size());
            if (sides[1 - side]) {
                append_part(polygon, plane, side, slack, kept);
            } else {
                kept.insert(kept.end(), polygon.begin(), polygon.end());
            }
            parts[side].shards.push_back({shards[turn].normal, first,
                                          static_cast<std::uint32_t>(kept.size() - first),
                                          shards[turn].surface});
        }
    }
    spend(shards.size() % 1024);
    return parts;
}

}  // namespace gts_bbox
