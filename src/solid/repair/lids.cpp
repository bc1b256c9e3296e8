#include "solid/repair/lids.hpp"

#include "geometry/polygon.hpp"
#include "geometry/zoom.hpp"
#include "runtime/equal_span.hpp"
#include "solid/field/crossings.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

/// A loop of edges that each have one face, all of one patch.
struct Opening {
    std::uint32_t patch;
    Polygon corners;  ///< in the order in which the patch runs along them; not always convex
    Box3 box = Box3::empty();
    Point normal{};

    Opening(std::uint32_t own_patch, Polygon loop) : patch(own_patch), corners(std::move(loop)) {
        for (const Point& corner : corners) box.widen(corner);
        const Zoom zoom(box);
        for (std::size_t i = 2; i < corners.size(); ++i)
            normal = normal + vector_area(zoom(Triangle{corners[0], corners[i - 1], corners[i]}));
        normal = unit_vector(normal);
    }

    /// Those points of a lattice in its plane that it surrounds.
    [[nodiscard]] std::vector<Point> samples() const {
        std::vector<Point> points;
        if (normal == Point{}) return points;
        const std::size_t axis = largest_axis(abs(normal));
        const Plane plane{mean_of(corners), normal};
        constexpr std::size_t side = chosen::lid_samples_a_side;
        for (std::size_t cell = 0; cell < side * side; ++cell) {
            Point p = plane.origin;
            for (const auto& [k, step] :
                 {std::pair((axis + 1) % 3, cell / side), {(axis + 2) % 3, cell % side}})
                p[k] = box.low[k] +
                       (static_cast<double>(step) + 0.5) / side * (box.high[k] - box.low[k]);
            p[axis] -= plane.height_of(p) / normal[axis];
            int winding = 0;
            for (std::size_t i = 2; i < corners.size(); ++i)
                winding += line_crossing({corners[0], corners[i - 1], corners[i]}, {p, axis});
            spend(corners.size() / 4);
            if (winding != 0) points.push_back(p);
        }
        return points;
    }
};

struct FreeEdge {
    std::uint32_t patch;
    Segment ends;
    Vertex from;
    Vertex to;
    Slot face;
};

/// In order of patch, and then of their coordinates.
std::vector<FreeEdge> free_edges_of(const Bvh& bvh, const Adjacency& adjacency) {
    std::vector<FreeEdge> edges;
    adjacency.seams.for_each_edge([&](std::span<const EdgeUse> uses) {
        if (uses.size() != 1) return;
        auto [from, to, apex, face, direction, is_piece] = uses[0];
        if (direction != adjacency.turn[face]) std::swap(from, to);
        edges.push_back({adjacency.patch_of[face],
                         {position_of(bvh, from), position_of(bvh, to)},
                         from,
                         to,
                         face});
    });
    sort_in_steps(edges, [](const FreeEdge& a, const FreeEdge& b) {
        return std::tie(a.patch, a.ends) < std::tie(b.patch, b.ends);
    });
    return edges;
}

/// Halving keeps the triangles of a bent lid near the rim.
void span_lid(std::span<const Vertex> path, Slot face, Adjacency& adjacency) {
    if (path.size() < 3) return;
    const std::size_t middle = path.size() / 2;
    Face corners{path.back(), path[middle], path.front()};
    if (adjacency.turn[face] < 0) std::swap(corners[0], corners[2]);
    adjacency.seams.add_sliver({corners, face});
    span_lid(path.first(middle + 1), face, adjacency);
    span_lid(path.subspan(middle), face, adjacency);
}

/// Returns how many edges it has closed. A loop that passes a vertex twice stays open.
std::size_t close_openings(const Bvh& bvh, std::span<const FreeEdge> edges, Adjacency& adjacency,
                           FunctionRef<bool(const Opening&, Slot face)> wants_lid) {
    const auto start_of = [](const FreeEdge& edge) { return std::pair(edge.patch, edge.ends[0]); };
    std::vector<bool> is_taken(edges.size());
    std::vector<std::pair<Vertex, Vertex>> closed;
    for (std::size_t first = 0; first < edges.size(); ++first) {
        std::vector<Vertex> path;
        std::size_t next = first;
        while (next < edges.size() && !is_taken[next]) {
            spend(1);
            is_taken[next] = true;
            path.push_back(edges[next].from);
            const std::span after =
                equal_span(edges, std::pair(edges[next].patch, edges[next].ends[1]), start_of);
            next = after.size() == 1 ? after.begin() - edges.begin() : edges.size();
        }
        if (next != first || path.size() < 3) continue;
        Polygon corners;
        for (const Vertex vertex : path) corners.push_back(position_of(bvh, vertex));
        if (!wants_lid({edges[first].patch, std::move(corners)}, edges[first].face)) continue;
        span_lid(path, edges[first].face, adjacency);
        for (std::size_t i = 0; i < path.size(); ++i)
            closed.emplace_back(std::minmax(path[i], path[(i + 1) % path.size()]));
    }
    if (closed.empty()) return 0;
    sort_in_steps(closed);
    adjacency.seams.keep_edges([&](std::span<const EdgeUse> uses) {
        return !std::ranges::binary_search(closed, std::pair(uses[0].low, uses[0].high));
    });
    adjacency.has_moved = true;
    return closed.size();
}

class CoverTest {
public:
    CoverTest(const Bvh& bvh, const Adjacency& adjacency, std::span<const FreeEdge> edges)
        : bvh_(bvh),
          adjacency_(adjacency),
          is_open_(adjacency.patch_count),
          sizes_(adjacency.patch_count) {
        for (const FreeEdge& edge : edges) is_open_[edge.patch] = true;
        for (const std::uint32_t patch : adjacency.patch_of) {
            if (patch != Adjacency::no_patch) ++sizes_[patch];
        }
    }

    /// A flat sheet would be its own lid, and a double-sided one encloses nothing.
    bool operator()(const Opening& opening, Slot face) const {
        if (sizes_[opening.patch] < 3 || adjacency_.copies[face].net == 0) return false;
        const auto is_covered = [&](const Point& p) { return is_covered_at(p, opening); };
        const std::size_t stride = opening.corners.size() / square(chosen::lid_samples_a_side) + 1;
        for (std::size_t i = 0; i < opening.corners.size(); i += stride) {
            if (!is_covered(opening.corners[i])) return false;
        }
        const double crack =
            Precision(bvh_.bounds).widest_crack(std::array{opening.box.low, opening.box.high});
        const auto is_own = [&](std::uint32_t patch) { return patch == opening.patch; };
        const std::vector<Point> samples = opening.samples();
        return !samples.empty() && std::ranges::all_of(samples, [&](const Point& p) {
            return !is_any_near(p, crack, is_own) && is_covered(p);
        });
    }

private:
    [[nodiscard]] bool is_any_near(const Point& p, double reach,
                                   FunctionRef<bool(std::uint32_t patch)> counts) const {
        bool is_found = false;
        kernels().visit_near(bvh_, {p, reach}, [&](Match match) {
            const std::uint32_t patch = adjacency_.patch_of[match.slot];
            is_found = is_found || (patch != Adjacency::no_patch && counts(patch));
            return Match::none(is_found ? -1 : reach);
        });
        return is_found;
    }

    [[nodiscard]] bool is_covered_at(const Point& p, const Opening& opening) const {
        const auto is_other = [&](std::uint32_t patch) { return patch != opening.patch; };
        if (is_any_near(p, chosen::cover_reach * size_of(opening.box), is_other)) return true;
        const AxisRay ray = shortest_way_out(p, bvh_.bounds);
        std::int64_t winding = 0;
        Posed(bvh_).visit_overlapping(ray.box(), [&](Slot slot) {
            const std::uint32_t patch = adjacency_.patch_of[slot];
            if (patch != Adjacency::no_patch && !is_open_[patch])
                winding +=
                    std::int64_t{adjacency_.copies[slot].net} * crossing(bvh_.triangle(slot), ray);
            return Next::skip_copies;
        });
        return winding != 0;
    }

    const Bvh& bvh_;
    const Adjacency& adjacency_;
    std::vector<bool> is_open_;         ///< by patch
    std::vector<std::uint32_t> sizes_;  ///< in faces
};

}  // namespace

void close_covered_openings(const Bvh& bvh, Adjacency& adjacency) {
    if (adjacency.patch_count < 2 || adjacency.seams.empty()) return;
    const std::vector<FreeEdge> edges = free_edges_of(bvh, adjacency);
    const std::size_t closed =
        close_openings(bvh, edges, adjacency, CoverTest(bvh, adjacency, edges));
    adjacency.findings.boundary_edges = adjacency.findings.covered_edges = closed;
    if (closed > 0) adjacency.findings.assume(Assumption::covered_holes);
}

void close_bounding_openings(const Solid& solid, Adjacency& adjacency) {
    const Bvh& bvh = solid.given();
    close_openings(
        bvh, free_edges_of(bvh, adjacency), adjacency, [&](const Opening& opening, Slot) {
            const Point step = chosen::cover_reach * size_of(opening.box) * opening.normal;
            const std::vector<Point> samples = opening.samples();
            const auto is_bounding = [&](const Point& p) {
                return (solid.side_of(p + step) == Side::outside) !=
                       (solid.side_of(p - step) == Side::outside);
            };
            return 2 * std::ranges::count_if(samples, is_bounding) > std::ssize(samples);
        });
}

}  // namespace gts_bbox
