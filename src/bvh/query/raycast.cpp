#include "bvh/query/raycast.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// Calls `visit(ray, found)` on the hits that the batch sees, which returns the ray's new end.
template <class Visit>
void visit_along(const Bvh& bvh, const RayBatch& batch, bool wants_copies, const Visit& visit) {
    constexpr std::size_t fewest_to_take_turns = 8;
    std::size_t first = 0;
    const auto visit_if_seen = [&](const FoundHit& found) {
        const std::size_t ray = first + found.ray;
        const bool is_skipped = batch.skips(ray, bvh.ids[found.slot]);
        if (is_skipped || found.hit.facing == batch.culled_facing)
            return RayInterest{no_limit, is_skipped};
        return RayInterest{visit(ray, found), wants_copies};
    };
    if (batch.rays.size() >= fewest_to_take_turns)
        return kernels().visit_along(bvh, batch.rays, visit_if_seen);
    for (; first < batch.rays.size(); ++first)
        kernels().visit_along_one(bvh, nullptr, batch.rays[first], batch.rays[first].t_max,
                                  visit_if_seen);
}

}  // namespace

void first_hits(const Bvh& bvh, const RayBatch& batch, FirstHit* hits) {
    for (std::size_t i = 0; i < batch.rays.size(); ++i) hits[i].match = Match::none();
    visit_along(bvh, batch, false, [&](std::size_t i, const FoundHit& found) {
        if (const Match match{found.hit.t, bvh.ids[found.slot], found.slot}; match < hits[i].match)
            hits[i] = {match, found.hit};
        return found.hit.t;
    });
}

void any_hits(const Bvh& bvh, const RayBatch& batch, bool* are_hit) {
    std::fill_n(are_hit, batch.rays.size(), false);
    visit_along(bvh, batch, false, [&](std::size_t i, const FoundHit&) {
        are_hit[i] = true;
        return -no_limit;
    });
}

void all_hits(const Bvh& bvh, const RayBatch& batch, std::vector<ListEntry>& found) {
    const auto first = std::ssize(found);
    std::vector<ListEntry> on_borders;
    visit_along(bvh, batch, true, [&](std::size_t, const FoundHit& each) {
        const RayHit& hit = each.hit;
        if (hit.is_on_border()) {
            on_borders.push_back({hit.t, bvh.ids[each.slot],
                                  facing_when_nudged(batch.rays[0], bvh.triangle(each.slot), hit)});
        } else {
            found.push_back({hit.t, bvh.ids[each.slot], hit.facing});
        }
        return no_limit;
    });
    sort_in_steps(on_borders);
    for (auto group = on_borders.begin(), end = group; group != on_borders.end(); group = end) {
        int sum = 0;
        for (; end != on_borders.end() && end->value == group->value; ++end) sum += end->facing;
        for (int i = 0; i < std::max(std::abs(sum), 1); ++i)
            found.push_back({group->value, group[i].id, sign(sum)});
    }
    sort_in_steps(std::span(found.begin() + first, found.end()));
}

}  // namespace gts_bbox
