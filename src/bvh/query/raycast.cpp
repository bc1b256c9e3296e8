#include "bvh/query/raycast.hpp"

#include <algorithm>

#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

void cast(const Bvh& bvh, const RayTree* tree, const RaySearch& search, Kernels::RayVisitor visit) {
    if (tree != nullptr) return kernels().visit_along(bvh, *tree, search, visit);
    for (std::size_t row = 0; row < search.rays.size(); ++row)
        kernels().visit_along_one(bvh, nullptr, search, row, search.rays[row].t_max, visit);
}

}  // namespace

void first_hits(const Bvh& bvh, const RayTree* tree, const RayBatch& batch, FirstHit* hits) {
    for (std::size_t i = 0; i < batch.rays.size(); ++i) hits[i].match = Match::none();
    cast(bvh, tree, {batch, WantedHits::first}, [&](const RayTarget& target, const RayHit& hit) {
        if (const Match match{hit.t, bvh.ids[target.slot], target.slot};
            match < hits[target.ray].match)
            hits[target.ray] = {match, hit};
    });
}

void any_hits(const Bvh& bvh, const RayTree* tree, const RayBatch& batch, bool* are_hit) {
    std::fill_n(are_hit, batch.rays.size(), false);
    cast(bvh, tree, {batch, WantedHits::any},
         [&](const RayTarget& target, const RayHit&) { are_hit[target.ray] = true; });
}

void all_hits(const Bvh& bvh, const RayBatch& batch, std::vector<ListEntry>& found) {
    const auto first = std::ssize(found);
    std::vector<ListEntry> on_borders;
    cast(bvh, nullptr, {batch, WantedHits::all}, [&](const RayTarget& target, const RayHit& hit) {
        if (hit.is_on_border()) {
            on_borders.push_back(
                {hit.t, bvh.ids[target.slot],
                 facing_when_nudged(batch.rays[0], bvh.triangle(target.slot), hit)});
        } else {
            found.push_back({hit.t, bvh.ids[target.slot], hit.facing});
        }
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
