#include "bvh/solid/nesting.hpp"

#include <algorithm>
#include <optional>

#include "bvh/solid/boundary.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {
namespace {

/// A shell has an inside of its own if its holes are no more than this much of its area.
constexpr double largest_holes = 0.3;

/// In the frame's units.
struct Measure {
    double volume = 0;
    double area = 0;
    double holes = 0;
    /// Its corners that are farthest in each direction. If they are in another shell, so is it.
    std::array<Point, 14> extremes;
};

std::vector<Measure> measure_shells(const WeightedMesh& mesh, const Orientation& orientation) {
    const Bvh& bvh = mesh.bvh;
    std::vector<Measure> shells(orientation.shells.size());
    for (Slot slot = 0; slot < bvh.ids.size(); ++slot) {
        spend_in_turn(slot);
        if (mesh.weight(slot) == 0) continue;
        const std::uint32_t shell = orientation.shell_of[slot];
        const Point base = bvh.corner(orientation.shells[shell].first_face, 0);
        Triangle t = mesh.triangle(slot);
        for (Point& corner : t) corner = bvh.frame.scale * (corner - base);
        const Point area = vector_area(t);
        shells[shell].volume += mesh.weight(slot) * dot(t[0], area) / 3;
        shells[shell].area += norm(area);
    }
    for (const Rim& rim : rims_of(bvh, orientation.boundary)) {
        const Point middle = 0.5 * (rim.box.low + rim.box.high);
        for (const BoundaryEdge& edge : rim.edges) {
            const std::uint32_t shell = orientation.shell_of[edge.face];
            const Point base = bvh.corner(orientation.shells[shell].first_face, 0);
            const auto local = [&](const Point& p) { return bvh.frame.scale * (p - base); };
            const Triangle lid{local(position_of(bvh, edge.to)), local(position_of(bvh, edge.from)),
                               local(middle)};
            shells[shell].volume += edge.weight * dot(lid[0], vector_area(lid)) / 3;
            shells[shell].holes += std::abs(edge.weight) * norm(vector_area(lid));
        }
    }
    return shells;
}

void find_extremes(const WeightedMesh& mesh, const Orientation& orientation,
                   std::vector<Measure>& shells) {
    constexpr std::array<Point, 7> directions{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}}};
    for (Slot slot = 0; slot < mesh.bvh.ids.size(); ++slot) {
        spend_in_turn(slot);
        if (mesh.weight(slot) == 0) continue;
        auto& extremes = shells[orientation.shell_of[slot]].extremes;
        const Triangle t = mesh.triangle(slot);
        if (orientation.shells[orientation.shell_of[slot]].first_face == slot) extremes.fill(t[0]);
        for (const Point& corner : t) {
            for (std::size_t i = 0; i < directions.size(); ++i) {
                if (dot(corner - extremes[2 * i], directions[i]) < 0) extremes[2 * i] = corner;
                if (dot(corner - extremes[2 * i + 1], directions[i]) > 0)
                    extremes[2 * i + 1] = corner;
            }
        }
    }
}

/// The winding numbers of the shells that are settled so far.
struct Surroundings {
    int settled = 0;
    int as_given = 0;  ///< of those with a clear orientation
};

/// Nothing if `p` is on one of them.
std::optional<Surroundings> surroundings_at(const Point& p, const WeightedMesh& mesh,
                                            const Orientation& orientation,
                                            std::span<const std::int8_t> signs) {
    // A ray may leave by a hole, so three vote.
    std::array<Surroundings, 3> votes{};
    const std::size_t count = orientation.boundary.empty() ? 1 : 3;
    bool is_on = false;
    for (std::size_t axis = 0; axis < count && !is_on; ++axis) {
        const AxisRay ray{p, axis};
        mesh.visit_near(ray.box(), [&](Slot slot) {
            const std::uint32_t shell = orientation.shell_of[slot];
            if (mesh.weight(slot) == 0 || signs[shell] == 0) return true;
            const int step = mesh.weight(slot) * crossing(mesh.triangle(slot), ray);
            votes[axis].settled += step * signs[shell];
            votes[axis].as_given += orientation.shells[shell].is_clear ? step : 0;
            return !(is_on = intersects(mesh.triangle(slot), p));
        });
    }
    if (is_on) return {};
    if (count == 1) return votes[0];
    std::ranges::sort(votes, {}, &Surroundings::settled);
    return votes[1];
}

}  // namespace

// Shells are settled from the largest down, since only a larger one can hold another. Those without
// an inside of their own may be parts of one surface, and so stay as they are given.
Nesting::Nesting(const WeightedMesh& mesh, const Orientation& orientation)
    : signs(orientation.shells.size(), 1) {
    std::vector<Measure> shells = measure_shells(mesh, orientation);
    const auto given_sign = [&](std::size_t shell) { return shells[shell].volume < 0 ? -1 : 1; };
    std::vector<std::uint32_t> order;
    for (std::uint32_t shell = 0; shell < shells.size(); ++shell) {
        if (shells[shell].holes <= largest_holes * shells[shell].area) order.push_back(shell);
    }
    const bool are_all_alike = std::ranges::all_of(order, [&](std::uint32_t shell) {
        return orientation.shells[shell].is_clear &&
               given_sign(shell) == (order.size() == shells.size() ? given_sign(order[0]) : 1);
    });
    if (are_all_alike || shells.size() == 1) {
        for (const std::uint32_t shell : order)
            signs[shell] = static_cast<std::int8_t>(given_sign(shell));
        return;
    }

    find_extremes(mesh, orientation, shells);
    sort_in_steps(order, [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(-abs(shells[a].volume), a) < std::pair(-abs(shells[b].volume), b);
    });
    for (const std::uint32_t shell : order) signs[shell] = 0;
    for (const std::uint32_t shell : order) {
        Surroundings around;
        for (const Point& p : shells[shell].extremes) {
            const std::optional<Surroundings> here = surroundings_at(p, mesh, orientation, signs);
            if (!here) continue;
            around = *here;
            if (around.settled == 0) break;
        }
        const bool is_clear = orientation.shells[shell].is_clear && around.as_given != 0;
        const bool is_cavity =
            around.settled != 0 && (!is_clear || around.as_given * given_sign(shell) < 0);
        const int wanted = (around.settled < 0 ? -1 : 1) * (is_cavity ? -1 : 1);
        signs[shell] = static_cast<std::int8_t>(wanted * given_sign(shell));
        cavities += is_cavity ? 1 : 0;
        has_guessed = has_guessed || (is_cavity && !is_clear);
    }
}

}  // namespace gts_bbox
