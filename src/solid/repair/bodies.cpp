#include "solid/repair/bodies.hpp"

#include "bvh/build/refittable.hpp"
#include "geometry/intersect.hpp"
#include "solid/tolerances.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {
namespace {

using Boundary = std::vector<Patches::Border>;

std::vector<Loop> loops_along(const Patches& patches, const Boundary& boundary) {
    std::vector<Segment> edges;
    for (const auto [junction, direction] : boundary) {
        const auto& [from, to] = patches.edge(junction);
        edges.insert(edges.end(), std::abs(direction),
                     direction > 0 ? Segment{from, to} : Segment{to, from});
    }
    return loops_of(std::move(edges));
}

bool is_all_even(const Boundary& boundary) {
    return std::ranges::all_of(boundary,
                               [](const Patches::Border& edge) { return edge.direction % 2 == 0; });
}

/// Whether it runs along any face that has no back.
bool meets_a_wall(const Patches& patches, const Boundary& boundary) {
    return std::ranges::any_of(boundary, [&](const Patches::Border& edge) {
        return std::ranges::any_of(patches.ends(edge.junction),
                                   [&](const End& end) { return patches[end.patch].net != 0; });
    });
}

/// As shares of a surface's area.
struct Lids {
    double apart = 0;     ///< one for each loop
    double together = 0;  ///< where loops that run against each other cancel

    Lids(const Patches& patches, const Chain& chain, std::span<const Loop> loops) {
        const Zoom zoom(patches.box(chain));
        double area = derived::least_length;
        for (const auto [patch, weight] : chain)
            area += std::abs(weight) * patches[patch].area / zoom.unit() / zoom.unit();
        Point sum{};
        for (const Loop& loop : loops) {
            Point lid{};
            for (std::size_t i = 2; i < loop.size(); ++i)
                lid = lid + vector_area(zoom(Triangle{loop[0], loop[i - 1], loop[i]}));
            apart += norm(lid) / area;
            sum = sum + lid;
        }
        together = norm(sum) / area;
    }
};

bool is_flat(const Patches& patches, const Chain& chain) {
    std::optional<Triangle> plane;
    bool is_in_plane = true;
    patches.for_each_triangle(chain, [&](const Triangle& t, int) {
        if (!plane && !is_degenerate(t)) plane = t;
        for (const Point& corner : t)
            is_in_plane = is_in_plane && (!plane || orientation(*plane, corner) == 0);
    });
    return is_in_plane;
}

Body body_of(const Patches& patches, Chain chain, Shell::Vote vote, Rims& rims, Findings& findings,
             Rule rule) {
    Body body{std::move(chain), {}, 0, 0, vote};
    body.layer.box = patches.box(body.chain);
    body.layer.is_by_parity = rule == Rule::parity ? 1 : 0;
    const Boundary boundary = patches.boundary(body.chain);
    if (!boundary.empty() && rule != Rule::nonzero && is_all_even(boundary)) {
        body.layer.is_by_parity = 1;
        if (rule != Rule::parity) findings.assume(Assumption::one_sided);
        return body;
    }
    findings.boundary_edges += boundary.size();
    std::vector<Loop> loops = loops_along(patches, boundary);
    if (rule == Rule::automatic || rule == Rule::filled) {
        // Measured from the middle of the rims, as if cones from there closed them.
        Box3 around = body.layer.box;
        if (!loops.empty()) {
            Box3 rim = Box3::empty();
            for (const Patches::Border& edge : boundary)
                rim.widen(bounds_of(patches.edge(edge.junction)));
            around = grown({centre_of(rim), centre_of(rim)}, size_of(around));
        }
        const Zoom zoom(around);
        if (loops.empty() || Lids(patches, body.chain, loops).together <= chosen::largest_lids) {
            const auto [volume, sign] = patches.volume(body.chain, zoom);
            body.given = sign;
            body.volume = abs(volume) * zoom.unit() * square(zoom.unit());
        }
        if (body.given < 0) {
            for (Term& term : body.chain) term.weight = -term.weight;
            for (Loop& loop : loops) std::ranges::reverse(loop);
        }
    }
    if (loops.empty()) {
        const Box3& box = body.layer.box;
        body.has_volume =
            rule == Rule::nonzero || rule == Rule::parity ||
            body.volume > measured::probe_height * magnitude(box) * square(size_of(box));
        return body;
    }
    findings.assume(Assumption::holes);
    body.layer.rim = rims.add(loops);
    body.layer.is_sieve =
        loops.size() > 64 && Lids(patches, body.chain, loops).apart > 0.02 ? 1 : 0;
    return body;
}

struct OpenShell {
    const Shell* shell;
    std::vector<Loop> loops;
    bool has_own_inside;
};

/// A shell with an inside of its own joins others only at a rim that they follow all round, so that
/// a house stays apart from the ground.
Groups<std::uint32_t> grouped_by_rims(std::span<const OpenShell> shells) {
    DisjointSets sets(shells.size());
    if (shells.size() < 2) return sets.groups();
    struct Owner {
        std::uint32_t shell;
        double reach;
    };
    std::vector<Owner> owners;
    std::vector<Point> corners;
    const auto reach_of = [](const Loop& loop) {
        Box3 box = Box3::empty();
        for (const Point& p : loop) box.widen(p);
        return size_of(box) / 4;
    };
    for (std::uint32_t shell = 0; shell < shells.size(); ++shell) {
        for (const Loop& loop : shells[shell].loops) {
            owners.insert(owners.end(), loop.size(), {shell, reach_of(loop)});
            for (std::size_t i = 0; i < loop.size(); ++i)
                corners.insert(corners.end(), {loop[i], loop[(i + 1) % loop.size()]});
        }
    }
    const Bvh edges = RefittableBvh::over(Shape::segment, corners, {1, {}});
    for (std::uint32_t shell = 0; shell < shells.size(); ++shell) {
        for (const Loop& loop : shells[shell].loops) {
            // Its farthest corners in six directions stand for a rim.
            std::vector<Point> ends;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const auto [low, high] = std::ranges::minmax(
                    loop, {}, [&](const Point& p) { return std::pair(p[axis], p); });
                ends.insert(ends.end(), {low, high});
            }
            std::ranges::sort(ends);
            ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
            std::vector<std::uint32_t> partners;
            bool is_followed = true;
            const double reach = reach_of(loop);
            for (const Point& end : ends) {
                const std::size_t before = partners.size();
                kernels().visit_near(edges, {end, reach}, [&](Match match) {
                    const Owner& other = owners[match.id];
                    if (other.shell != shell && match.value <= other.reach &&
                        (shells[shell].has_own_inside || !shells[other.shell].has_own_inside) &&
                        (partners.size() == before || partners.back() != other.shell)) {
                        partners.push_back(other.shell);
                    }
                    return Match::none(partners.size() < before + 32 ? reach : -1);
                });
                is_followed = is_followed && partners.size() > before;
            }
            if (shells[shell].has_own_inside && !is_followed) continue;
            for (const std::uint32_t partner : partners) sets.unite(shell, partner);
        }
    }
    return sets.groups();
}

}  // namespace

Bodies bodies_of(const Patches& patches, Rule rule, Findings& findings) {
    Bodies bodies;
    const auto add = [&](Chain chain, Shell::Vote vote) {
        if (!chain.empty())
            bodies.all.push_back(
                body_of(patches, std::move(chain), vote, bodies.rims, findings, rule));
    };
    if (rule == Rule::nonzero || rule == Rule::parity) {
        Chain whole;
        for (PatchId patch = 0; patch < patches.size(); ++patch) {
            const int weight =
                rule == Rule::nonzero ? patches[patch].net : patches[patch].copies % 2;
            if (weight != 0) whole.push_back({patch, weight});
        }
        findings.shells = whole.size();
        add(std::move(whole), Shell::Vote::unanimous);
        return bodies;
    }

    const std::vector<Shell> shells = shells_of(patches, findings);
    std::vector<OpenShell> open;
    for (const Shell& shell : shells) {
        const Boundary boundary = patches.boundary(shell.chain);
        if (is_all_even(boundary)) {
            add(rule == Rule::filled && boundary.empty() ? without_pores(patches, shell.chain)
                                                         : shell.chain,
                shell.vote);
            bodies.all.back().touches_itself = shell.touches_itself;
            continue;
        }
        std::vector<Loop> loops = loops_along(patches, boundary);
        const double lids = Lids(patches, shell.chain, loops).apart;
        const bool has_own_inside = lids <= chosen::largest_lids;
        const bool is_sheet =
            lids > chosen::largest_double_sided_lids &&
            std::ranges::all_of(shell.chain, [&](const Term& term) {
                return patches[term.patch].net == 0 && !patches[term.patch].has_flips;
            });
        if (is_sheet || (shell.is_fin && !has_own_inside)) {
            // Parts that share a face back to back make such a sheet, and are closed with it.
            if (is_sheet && !meets_a_wall(patches, boundary))
                findings.boundary_edges += boundary.size();
            if (!is_flat(patches, shell.chain)) findings.assume(Assumption::fins);
            bodies.fins.push_back(shell.chain);
        } else {
            open.push_back({&shell, std::move(loops), has_own_inside});
        }
    }
    findings.are_shells_outward = 1;
    findings.shells = shells.size() - bodies.fins.size();
    const Groups<std::uint32_t> groups = grouped_by_rims(open);
    for (std::size_t group = 0; group < groups.size(); ++group) {
        Chain chain;
        Shell::Vote vote = Shell::Vote::unanimous;
        for (const std::uint32_t member : groups[group]) {
            chain.insert(chain.end(), open[member].shell->chain.begin(),
                         open[member].shell->chain.end());
            vote = std::min(vote, open[member].shell->vote);
        }
        add(std::move(chain), vote);
    }
    return bodies;
}

}  // namespace gts_bbox
