#include "bvh/query/raycast.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"

namespace gts_bbox {

void first_hits(const Bvh& bvh, std::span<const Ray> rays, std::span<FirstHit> hits) {
    std::ranges::fill(hits, FirstHit{});
    kernels().visit_along(bvh, rays, [&](std::size_t i, Slot slot) {
        if (const auto hit = hit_triangle(rays[i], bvh.triangle(slot))) {
            const Match match{hit->t, bvh.ids[slot], slot};
            if (match < hits[i].match) hits[i] = {match, hit->barycentric};
        }
        return min(hits[i].match.value, rays[i].t_max);
    });
}

void any_hits(const Bvh& bvh, std::span<const Ray> rays, std::span<bool> are_hit) {
    std::ranges::fill(are_hit, false);
    kernels().visit_along(bvh, rays, [&](std::size_t i, Slot slot) {
        are_hit[i] = are_hit[i] || hit_triangle(rays[i], bvh.triangle(slot)).has_value();
        return are_hit[i] ? -no_limit : rays[i].t_max;
    });
}

void all_hits(const Bvh& bvh, const Ray& ray, std::vector<Match>& found) {
    found.clear();
    std::vector<Match> on_borders;
    kernels().visit_along(bvh, {&ray, 1}, [&](std::size_t, Slot slot) {
        if (const auto hit = hit_triangle(ray, bvh.triangle(slot))) {
            (hit->is_on_border ? on_borders : found).push_back({hit->t, bvh.ids[slot], slot});
        }
        return ray.t_max;
    });
    std::sort(on_borders.begin(), on_borders.end());
    std::ranges::unique_copy(on_borders, std::back_inserter(found), {}, &Match::value);
    std::sort(found.begin(), found.end());
}

}  // namespace gts_bbox
