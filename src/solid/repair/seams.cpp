#include "solid/repair/seams.hpp"

#include "bvh/build/refittable.hpp"
#include "bvh/kernels.hpp"
#include "bvh/query/weld.hpp"
#include "geometry/intersect.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

struct OpenEdges {
    struct End {
        Point point;
        double widest_crack;
        Vertex vertex;
    };

    OpenEdges(const Seams& seams, const Bvh& bvh, IsOpen is_open) {
        const Precision precision(bvh.bounds);
        std::vector<End> all;
        seams.for_each_edge([&](std::span<const EdgeUse> uses) {
            if (!is_open(uses)) return;
            const Segment edge{position_of(bvh, uses[0].low), position_of(bvh, uses[0].high)};
            edges.push_back(uses);
            corners.insert(corners.end(), edge.begin(), edge.end());
            const double crack = uses[0].is_piece
                                     ? precision.widest_crack(bvh.triangle(uses[0].face))
                                     : precision.widest_crack(edge);
            all.push_back({edge[0], crack, uses[0].low});
            all.push_back({edge[1], crack, uses[0].high});
        });
        // Most vertices end two edges, and numbers sort sooner than points.
        sort_in_steps(all, [](const End& a, const End& b) { return a.vertex < b.vertex; });
        for_each_equal_run(
            all, [](const End& end) { return end.vertex; },
            [&](std::span<const End> same) {
                ends.push_back(std::ranges::min(same, {}, &End::widest_crack));
            });
        sort_in_steps(ends, [](const End& a, const End& b) { return a.point < b.point; });
    }

    std::vector<std::span<const EdgeUse>> edges;
    std::vector<Point> corners;  ///< two for each edge
    std::vector<End> ends;       ///< in order of their coordinates
};

}  // namespace

void Seams::sort() {
    sort_in_steps(uses_, [](const EdgeUse& a, const EdgeUse& b) {
        return std::tuple(a.low, a.high, a.face) < std::tuple(b.low, b.high, b.face);
    });
}

std::vector<std::array<Vertex, 2>> Seams::welds(const Bvh& bvh, IsOpen is_open) const {
    const std::vector<OpenEdges::End> ends = OpenEdges(*this, bvh, is_open).ends;
    std::vector<Point> points(ends.size());
    std::ranges::transform(ends, points.begin(), &OpenEdges::End::point);
    const Buffer<Vertex> firsts =
        first_near_points(points, [&](std::size_t i) { return ends[i].widest_crack; }, {1, {}});
    std::vector<std::array<Vertex, 2>> moves;
    for (std::size_t i = 0; i < ends.size(); ++i) {
        if (firsts[i] != i) moves.push_back({ends[i].vertex, ends[firsts[i]].vertex});
    }
    return moves;
}

/// `path` leads from one end of the edge to the other.
void Seams::cut(const EdgeUse& use, std::span<const Vertex> path) {
    if (path.size() == 2) {
        return add({std::min(path[0], path[1]), std::max(path[0], path[1]), use.apex, use.face,
                    path[0] < path[1] ? use.direction : -use.direction, true});
    }
    const std::size_t middle = path.size() / 2;
    Face corners{path.front(), path[middle], path.back()};
    if (use.direction < 0) std::swap(corners[0], corners[2]);
    slivers_.push_back({corners, use.face});
    cut(use, path.first(middle + 1));
    cut(use, path.subspan(middle));
}

bool Seams::stitch(const Bvh& bvh, IsOpen is_open, Fit fit) {
    const OpenEdges open(*this, bvh, is_open);
    if (open.edges.empty()) return false;
    const Bvh edges = RefittableBvh::over(Shape::segment, open.corners, {1, {}});
    struct Cut {
        Id edge;
        double along;  ///< it rises from the edge's low vertex
        std::size_t end;
    };
    std::vector<Cut> cuts;
    const double farthest =
        fit == Fit::exact ? measured::on_edge_distance * magnitude(edges.bounds) : no_limit;
    for (std::size_t end = 0; end < open.ends.size(); ++end) {
        const Point& p = open.ends[end].point;
        const double reach = min(open.ends[end].widest_crack, farthest);
        kernels().visit_near(edges, {p, reach}, [&](Match match) {
            const Segment edge{edges.corner(match.slot, 0), edges.corner(match.slot, 1)};
            const std::size_t axis = largest_axis(abs(edge[1] - edge[0]));
            const auto is_apex = [&](const EdgeUse& use) {
                return use.apex == open.ends[end].vertex;
            };
            if (fit == Fit::past_apexes && std::ranges::any_of(open.edges[match.id], is_apex))
                return Match::none(reach);
            if (sign(p[axis] - edge[0][axis]) * sign(edge[1][axis] - p[axis]) > 0 &&
                (fit == Fit::exact ? is_degenerate({edge[0], edge[1], p})
                                   : match.value <= Precision(bvh.bounds).widest_crack(edge))) {
                cuts.push_back({match.id, sign(edge[1][axis] - edge[0][axis]) * p[axis], end});
            }
            return Match::none(reach);
        });
    }
    sort_in_steps(cuts, [](const Cut& a, const Cut& b) {
        return std::tuple(a.edge, a.along, a.end) < std::tuple(b.edge, b.along, b.end);
    });

    const std::size_t slivers_before = slivers_.size();
    const std::vector<EdgeUse> before = std::exchange(uses_, {});  // which `open` points into
    std::vector<bool> is_replaced(before.size());
    std::vector<Vertex> path;
    for_each_equal_run(
        cuts, [](const Cut& each) { return each.edge; },
        [&](std::span<const Cut> on_edge) {
            for (const EdgeUse& use : open.edges[on_edge[0].edge]) {
                path = {use.low};
                for (const Cut& each : on_edge) {
                    if (open.ends[each.end].vertex != use.apex)
                        path.push_back(open.ends[each.end].vertex);
                }
                path.push_back(use.high);
                cut(use, path);
                is_replaced[&use - before.data()] = true;
            }
        });
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (!is_replaced[i]) add(before[i]);
    }
    if (!cuts.empty()) sort();
    return slivers_.size() > slivers_before;
}

}  // namespace gts_bbox
