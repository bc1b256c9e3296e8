#include "contact/collision.hpp"

#include <cassert>
#include <tuple>

#include "bvh/query/nearest.hpp"
#include "contact/held.hpp"
#include "contact/near_pairs.hpp"
#include "contact/primitive_pair.hpp"
#include "contact/tolerances.hpp"

namespace gts_bbox {
namespace {

struct Clearance {
    double distance = no_limit;
    Slot first = no_slot;
    Slot second = no_slot;
};

Clearance any_colliding(const Posed& first, const Posed& second, NearPairs search) {
    Clearance found;
    visit_near_pairs(first, second, search, [&](Slot a, Slot b) {
        const Primitive own = first[a];
        const Primitive other = second[b];
        if (!intersects(own, other) &&
            !(search.limit > 0 && distance_between(own, other) <= search.limit))
            return search.limit;
        found = {0, a, b};
        return -1.0;
    });
    return found;
}

/// For trees that do not collide: a pair that is often the nearest. Without it, the search would
/// spend most of its time among pairs that only seem near.
Clearance first_guess(const Posed& first, const Posed& second) {
    const auto [own, other] = nearest_by_turns(first, second, centre_of(second.bounds()));
    return {distance_between(first[own], second[other]), own, other};
}

Clearance nearest_pair(const Posed& first, const Posed& second, ClearanceSearch search) {
    if (first.empty() || second.empty()) return {};
    const bool has_tolerance = search.tolerance > 0;
    Clearance best;
    std::tuple<double, Id, Id> least{search.max_distance, no_id, no_id};
    const auto keep_if_less = [&](const Clearance& pair) {
        const std::tuple candidate{pair.distance, first.bvh().ids[pair.first],
                                   second.bvh().ids[pair.second]};
        if (!(candidate < least)) return;
        least = candidate;
        best = pair;
    };
    const auto limit = [&] {
        return best.first == no_slot ? search.max_distance : best.distance - search.tolerance;
    };
    if (has_tolerance || first.bvh().size + second.bvh().size >= 256) {
        // Most parts of a scene are beyond the best so far, and need no guess.
        if (limit() < no_limit && any_colliding(first, second, {limit()}).distance > 0) return {};
        const Clearance colliding =
            any_colliding(first, second, {0, has_tolerance && search.needs_pair});
        if (colliding.distance == 0 && (has_tolerance || !search.needs_pair)) return colliding;
        keep_if_less(colliding.distance == 0 ? colliding : first_guess(first, second));
    }
    if (limit() < 0) return best;
    visit_near_pairs(first, second, {limit(), has_tolerance}, [&](Slot a, Slot b) {
        if (std::tuple(0.0, first.bvh().ids[a], second.bvh().ids[b]) < least) {
            const Primitive own = first[a];
            const Primitive other = second[b];
            const bool do_meet = intersects(own, other);
            if (do_meet || std::get<0>(least) > 0)
                keep_if_less({do_meet ? 0 : distance_between(own, other), a, b});
        }
        return best.distance == 0 && !search.needs_pair ? -1 : limit();
    });
    return best;
}

}  // namespace

bool collide(const Part& first, const Part& second, CollisionSearch search) {
    if (!overlaps(grown(first.posed.bounds(),
                        search.margin * derived::reach_growth + derived::least_length),
                  second.posed.bounds()))
        return false;
    return any_colliding(first.posed, second.posed, {search.margin}).distance == 0 ||
           held_point(first, second, search.insides);
}

Contact clearance(const Part& first, const Part& second, ClearanceSearch search) {
    const Posed& a = first.posed;
    const Posed& b = second.posed;
    const Clearance found = nearest_pair(a, b, search);
    if (found.distance > 0) {
        if (const std::optional<Point> p =
                held_point(first, second, search.insides, Witness::first))
            return {0, a.closest(*p).id, b.closest(*p).id, *p, *p, first.id};
    }
    if (found.first == no_slot) return {};
    assert(found.distance <= search.max_distance);
    if (!search.needs_pair) return {.value = found.distance, .part = first.id};
    const NearestPoints ends = nearest_points(a[found.first], b[found.second]);
    return {found.distance, a.bvh().ids[found.first], b.bvh().ids[found.second],
            ends.on_first,  ends.on_second,           first.id};
}

}  // namespace gts_bbox
