#include "contact/convex_cell.hpp"

#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// The corners of the hull of points in a plane, after Andrew, "Another Efficient Algorithm for
/// Convex Hulls in Two Dimensions" (1979). It leaves out those within `slack` of a side.
std::vector<Point> hull_in(const Plane& plane, std::vector<Point> points, double slack) {
    if (points.size() < 4) return points;
    // Along a slanted direction, in which the corners of boxes do not tie.
    const Point first =
        unit_vector(cross(plane.normal, abs(plane.normal[0]) < 0.7 ? Point{0.93, 0.31, 0.17}
                                                                   : Point{0.17, 0.93, 0.31}));
    const Point second = cross(plane.normal, first);
    const Point origin = points[0];
    std::ranges::sort(points, {}, [&](const Point& p) {
        return std::tuple(dot(p - origin, first), dot(p - origin, second), p);
    });
    const auto turn = [&](const Point& a, const Point& b, const Point& c) {
        return dot(plane.normal, cross(b - a, c - a));
    };
    std::vector<Point> hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const Point& p : points) {
            while (hull.size() > start + 1 && turn(hull.end()[-2], hull.back(), p) <= 0)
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

Point between(const Point& a, double a_height, const Point& b, double b_height) {
    return a + a_height / (a_height - b_height) * (b - a);
}

}  // namespace

Point ConvexCell::middle() const {
    Point sum{};
    for (const Point& corner : corners) sum = sum + (corner - corners[0]);
    return corners[0] + 1 / static_cast<double>(corners.size()) * sum;
}

void ConvexCell::add(const Triangle& triangle, std::uint32_t surface) {
    const Point normal = unit_normal(triangle);
    if (normal == Point{}) return;
    shards.push_back({normal, static_cast<std::uint32_t>(shard_corners_.size()), 3, surface});
    shard_corners_.insert(shard_corners_.end(), triangle.begin(), triangle.end());
}

std::array<bool, 2> ConvexCell::sides_of(std::span<const Point> points, const Plane& plane,
                                         double slack) {
    double low = 0;
    double high = 0;
    for (const Point& p : points) {
        low = min(low, plane.height_of(p));
        high = max(high, plane.height_of(p));
    }
    return {(low < -slack), (high > slack)};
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
            if (!sides[1 - side]) kept.insert(kept.end(), polygon.begin(), polygon.end());
            for (std::size_t i = 0; sides[1 - side] && i < polygon.size(); ++i) {
                const Point& next = polygon[i + 1 == polygon.size() ? 0 : i + 1];
                const double height = plane.height_of(polygon[i]);
                const double next_height = plane.height_of(next);
                if ((side == 0 ? height : -height) <= slack) kept.push_back(polygon[i]);
                if (min(height, next_height) < -slack && max(height, next_height) > slack)
                    kept.push_back(between(polygon[i], height, next, next_height));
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
