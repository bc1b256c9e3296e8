#include "contact/collision.hpp"

#include <tuple>

#include "bvh/query/nearest.hpp"

namespace gts_bbox {
namespace {

/// Since nothing touches, one point stands for each connected part. Which one is found depends on
/// the tree.
std::optional<Point> vertex_in(const PosedSolid& holder, const PosedSolid& parts) {
    if (holder.solid == nullptr) return {};
    const Box3 region = holder.surface.bounds();
    std::optional<Point> found;
    const auto try_corner = [&](const Point& corner) {
        spend(1);
        const Point p = parts.surface.move(corner);
        if (!found && overlaps(region, {p, p}) && holder.holds(p)) found = p;
    };
    if (parts.solid != nullptr) {
        std::ranges::for_each(parts.solid->data().part_corners, try_corner);
    } else {
        parts.surface.visit_overlapping(
            region, [&](Slot slot) { try_corner(parts.surface.bvh.corner(slot, 0)); });
    }
    return found;
}

Clearance any_colliding(const Posed& first, const Posed& second, NearPairs search) {
    Clearance found;
    visit_near_pairs(first, second, search, [&](Slot a, Slot b) {
        const Placed own = first[a];
        const Placed other = second[b];
        if (!intersects(own, other) &&
            !(search.limit > 0 && distance_between(own, other) < search.limit))
            return search.limit;
        found = {0, a, b};
        return -1.0;
    });
    return found;
}

/// For trees that do not collide: a pair that is often the nearest. Without it, the search would
/// spend most of its time among pairs that only seem near.
Clearance first_guess(const Posed& first, const Posed& second) {
    const auto nearest_on = [](const Posed& tree, Point& p) {
        const Slot slot = tree.closest(p).slot;
        p = foot_on(tree.bvh.shape, tree[slot].corners, p).point;
        return slot;
    };
    Clearance guess;
    Point p = centre_of(second.bounds());
    for (int round = 0; round < 3; ++round) {
        guess.first = nearest_on(first, p);
        guess.second = nearest_on(second, p);
    }
    guess.distance = distance_between(first[guess.first], second[guess.second]);
    return guess;
}

}  // namespace

bool collide(const Posed& first, const Posed& second, double margin) {
    return any_colliding(first, second, {margin}).distance == 0;
}

std::optional<Point> held_vertex(const PosedSolid& first, const PosedSolid& second) {
    if (first.surface.bvh.size == 0 || second.surface.bvh.size == 0) return {};
    const std::optional<Point> found = vertex_in(first, second);
    return found ? found : vertex_in(second, first);
}

Clearance clearance(const Posed& first, const Posed& second, ClearanceSearch search) {
    if (first.bvh.size == 0 || second.bvh.size == 0) return {};
    const bool has_tolerance = search.tolerance > 0;
    Clearance best;
    std::tuple<double, Id, Id> least{search.max_distance, no_id, no_id};
    const auto keep_if_less = [&](const Clearance& pair) {
        const std::tuple candidate{pair.distance, first.bvh.ids[pair.first],
                                   second.bvh.ids[pair.second]};
        if (!(candidate < least)) return;
        least = candidate;
        best = pair;
    };
    const auto limit = [&] {
        return best.first == no_slot ? search.max_distance : best.distance - search.tolerance;
    };
    if (has_tolerance || first.bvh.size + second.bvh.size >= 256) {
        const Clearance colliding =
            any_colliding(first, second, {0, has_tolerance && search.needs_pair});
        if (colliding.distance == 0 && (has_tolerance || !search.needs_pair)) return colliding;
        keep_if_less(colliding.distance == 0 ? colliding : first_guess(first, second));
    }
    if (limit() < 0) return best;
    visit_near_pairs(first, second, {limit(), has_tolerance}, [&](Slot a, Slot b) {
        if (std::tuple(0.0, first.bvh.ids[a], second.bvh.ids[b]) < least) {
            const Placed own = first[a];
            const Placed other = second[b];
            const bool do_meet = intersects(own, other);
            if (do_meet || std::get<0>(least) > 0)
                keep_if_less({do_meet ? 0 : distance_between(own, other), a, b});
        }
        return best.distance == 0 && !search.needs_pair ? -1 : limit();
    });
    return best;
}

}  // namespace gts_bbox
