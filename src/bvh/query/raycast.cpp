#include "bvh/query/raycast.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

std::optional<RayHit> visible_hit(const Bvh& bvh, const RayBatch& batch, std::size_t ray,
                                  Slot slot) {
    // With one return, the hit is not copied, which would wait for the stores that made it.
    std::optional<RayHit> hit = batch.skips(ray, bvh.ids[slot])
                                    ? std::nullopt
                                    : hit_triangle(batch.rays[ray], bvh.triangle(slot));
    if (hit && hit->facing == batch.culled_facing) hit.reset();
    return hit;
}

template <class Visit>
void visit_along(const Bvh& bvh, std::span<const Ray> rays, const Visit& visit) {
    constexpr std::size_t fewest_to_take_turns = 8;
    if (rays.size() >= fewest_to_take_turns) return kernels().visit_along(bvh, rays, visit);
    for (std::size_t i = 0; i < rays.size(); ++i)
        kernels().visit_along_one(bvh, rays[i], 0,
                                  [&](std::size_t, Slot slot) { return visit(i, slot); });
}

}  // namespace

void first_hits(const Bvh& bvh, const RayBatch& batch, FirstHit* hits) {
    for (std::size_t i = 0; i < batch.rays.size(); ++i) hits[i].match = Match::none();
    visit_along(bvh, batch.rays, [&](std::size_t i, Slot slot) {
        if (const auto hit = visible_hit(bvh, batch, i, slot)) {
            if (const Match match{hit->t, bvh.ids[slot], slot}; match < hits[i].match)
                hits[i] = {match, *hit};
        }
        return RayInterest{min(hits[i].match.value, batch.rays[i].t_max),
                           batch.skips(i, bvh.ids[slot])};
    });
}

void any_hits(const Bvh& bvh, const RayBatch& batch, bool* are_hit) {
    std::fill_n(are_hit, batch.rays.size(), false);
    visit_along(bvh, batch.rays, [&](std::size_t i, Slot slot) {
        are_hit[i] = are_hit[i] || visible_hit(bvh, batch, i, slot).has_value();
        return RayInterest{are_hit[i] ? -no_limit : batch.rays[i].t_max,
                           batch.skips(i, bvh.ids[slot])};
    });
}

void all_hits(const Bvh& bvh, const RayBatch& batch, std::vector<ListEntry>& found) {
    const Ray& ray = batch.rays[0];
    const auto first = std::ssize(found);
    std::vector<ListEntry> on_borders;
    visit_along(bvh, batch.rays, [&](std::size_t, Slot slot) {
        const auto hit = visible_hit(bvh, batch, 0, slot);
        if (hit && hit->is_on_border()) {
            on_borders.push_back(
                {hit->t, bvh.ids[slot], facing_when_nudged(ray, bvh.triangle(slot), *hit)});
        } else if (hit) {
            found.push_back({hit->t, bvh.ids[slot], hit->facing});
        }
        return RayInterest{ray.t_max, hit || batch.skips(0, bvh.ids[slot])};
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
