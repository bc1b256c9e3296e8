#include "curves/outline.hpp"

#include <cassert>
#include <numeric>

#include "bvh/query/weld.hpp"
#include "curves/tolerances.hpp"
#include "geometry/polygon.hpp"
#include "runtime/groups.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

/// Segment i runs from point 2 i to the next.
struct Segments {
    std::vector<Point> points;
    std::vector<Slot> slots;
    double widest_crack = 0;
    bool has_sheets = false;
    bool are_closed = false;
};

Segments segments_on(const Surface& surface, std::vector<Slot> slots, const Point& normal,
                     double offset, double lift) {
    const Bvh& tree = surface.tree();
    const Bvh& given = surface.solid().given();
    const std::size_t axis = largest_axis(abs(normal));
    sort_in_steps(slots, [&](Slot a, Slot b) { return tree.ids[a] < tree.ids[b]; });
    spend(slots.size());
    Segments found;
    for (const Slot slot : slots) {
        const Facet& facet = surface.facet(slot);
        const Triangle t = tree.triangle(slot);
        const Point heights{dot(normal, t[0]) - offset, dot(normal, t[1]) - offset,
                            dot(normal, t[2]) - offset};
        if (facet.facing == 0 || std::ranges::max(heights) <= lift ||
            std::ranges::min(heights) > lift)
            continue;
        Segment ends{};
        for (std::size_t i = 0; i < 3; ++i) {
            const std::size_t j = (i + 1) % 3;
            if ((heights[i] > lift) == (heights[j] > lift)) continue;
            const bool descends = heights[i] > lift;
            const auto [low, high] = descends ? std::pair(j, i) : std::pair(i, j);
            // A face turned outward starts its segment on the edge that descends.
            Point& end = ends[descends == (facet.facing > 0) ? 0 : 1];
            end =
                heights[low] >= 0 ? t[low] : between(t[low], heights[low], t[high], heights[high]);
            if (std::ranges::count(normal, 0) == 2) end[axis] = offset / normal[axis];
        }
        found.points.insert(found.points.end(), ends.begin(), ends.end());
        found.slots.push_back(slot);
        found.widest_crack =
            max(found.widest_crack, Precision(given.bounds).widest_gap(given.triangle(facet.face)));
        found.has_sheets = found.has_sheets || facet.is_sheet != 0;
    }
    return found;
}

/// Moves ends together, the nearest first, until as many segments leave each point as arrive, or
/// the rest are farther apart than `limit`. Ends within `radius` always become one. Returns whether
/// no end is left loose.
bool close_gaps(std::vector<Point>& points, double radius, double limit) {
    std::vector<std::uint32_t> loose(points.size());
    std::iota(loose.begin(), loose.end(), 0);
    for (; !loose.empty(); radius *= 4) {
        std::vector<Point> ends;
        ends.reserve(loose.size());
        for (const std::uint32_t end : loose) ends.push_back(points[end]);
        const Buffer<Vertex> firsts =
            first_near_points(ends, [&](std::size_t) { return radius; }, {1, {}});
        std::vector<int> excess(ends.size());
        for (std::size_t i = 0; i < ends.size(); ++i) {
            points[loose[i]] = ends[firsts[i]];
            excess[firsts[i]] += loose[i] % 2 == 0 ? 1 : -1;
        }
        std::size_t kept = 0;
        for (std::size_t i = 0; i < ends.size(); ++i) {
            if (excess[firsts[i]] != 0) loose[kept++] = loose[i];
        }
        if (kept > 0 && radius >= limit) return false;
        loose.resize(kept);
    }
    return true;
}

/// Leads each curve that ends to the nearest one that starts. Such a gap is left where the plane
/// crosses a crack at a slight angle.
void bridge_gaps(Segments& found) {
    std::vector<std::uint32_t> order(found.points.size());
    std::iota(order.begin(), order.end(), 0);
    sort_in_steps(order, [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(found.points[a], a) < std::pair(found.points[b], b);
    });
    std::vector<Point> starts;
    std::vector<std::uint32_t> ends;
    for_each_equal_run(
        order, [&](std::uint32_t end) { return found.points[end]; },
        [&](std::span<const std::uint32_t> same) {
            int excess = 0;
            for (const std::uint32_t end : same) excess += end % 2 == 0 ? 1 : -1;
            starts.insert(starts.end(), std::max(excess, 0), found.points[same[0]]);
            ends.insert(ends.end(), std::max(-excess, 0), same[0]);
        });
    assert(starts.size() == ends.size());
    for (const std::uint32_t end : ends) {
        spend(starts.size() / 4);
        const Point from = found.points[end];
        const auto to =
            std::ranges::min_element(starts, {}, [&](const Point& p) { return norm2(p - from); });
        found.points.insert(found.points.end(), {from, *to});
        found.slots.push_back(found.slots[end / 2]);
        starts.erase(to);
    }
}

/// How far beyond its offset a plane is taken to lie, so that it is clear of rounding.
double least_lift(const Surface& surface, const Point& normal) {
    const Box3& bounds = surface.tree().bounds;
    return measured::piece_error * dot(abs(normal), max(abs(bounds.low), abs(bounds.high)));
}

/// Along a crack, pieces may be missing or be there twice. A plane that runs there is lifted clear.
Segments joined_segments(const Surface& surface, std::span<const Slot> slots, const Point& normal,
                         double offset) {
    const auto lifted_by = [&](double lift) {
        Segments found = segments_on(surface, {slots.begin(), slots.end()}, normal, offset, lift);
        found.are_closed = close_gaps(
            found.points,
            measured::piece_error * magnitude(surface.tree().bounds) + derived::least_length,
            chosen::widest_gap_in_cracks * found.widest_crack);
        return found;
    };
    const double least = least_lift(surface, normal);
    Segments found = lifted_by(least);
    if (found.are_closed || found.has_sheets || surface.solid().data().findings.boundary_edges != 0)
        return found;
    Segments clear =
        lifted_by(min(least + found.widest_crack * norm(normal), highest_lift(surface, normal)));
    if (clear.are_closed) return clear;
    bridge_gaps(found);
    return found;
}

}  // namespace

double highest_lift(const Surface& surface, const Point& normal) {
    const Box3& bounds = surface.solid().given().bounds;
    return least_lift(surface, normal) +
           Precision(bounds).widest_crack(std::array{bounds.low, bounds.high}) * norm(normal);
}

void add_outline(const Surface& surface, std::span<const Slot> slots, const Point& normal,
                 double offset, Curves& curves) {
    const Segments found = joined_segments(surface, slots, normal, offset);
    // Each end passes an edge that stands on the plane, about which the segments there are ordered.
    const Point up = magnitude(surface.tree().bounds) * unit_vector(normal);
    std::vector<CurveSegment> segments;
    for (std::size_t i = 0; i < found.slots.size(); ++i) {
        const Point& from = found.points[2 * i];
        const Point& to = found.points[2 * i + 1];
        if (from == to) continue;
        segments.push_back(
            {{Passing{{from, from + up}, to, -1, 0}, Passing{{to, to + up}, from, 1, 0}},
             i,
             surface.solid().given().ids[surface.facet(found.slots[i]).face],
             no_id});
    }
    join_segments(
        segments, [](const Passing& passing) { return passing.edge[0]; }, curves);
}

}  // namespace gts_bbox
