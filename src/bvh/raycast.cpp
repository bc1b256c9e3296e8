#include "bvh/raycast.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"

namespace gts_bbox {

FirstHit first_hit(const Bvh& bvh, const Ray& ray) {
    FirstHit first;
    kernels().visit_along(bvh, ray, [&](Slot slot) {
        if (const auto hit = hit_triangle(ray, bvh.triangle(slot))) {
            const Match match{hit->t, bvh.ids[slot], slot};
            if (match < first.match) first = {match, hit->barycentric};
        }
        return min(first.match.value, ray.t_max);
    });
    return first;
}

bool hits_any(const Bvh& bvh, const Ray& ray) {
    bool is_hit = false;
    kernels().visit_along(bvh, ray, [&](Slot slot) {
        is_hit = is_hit || hit_triangle(ray, bvh.triangle(slot)).has_value();
        return is_hit ? -no_limit : ray.t_max;
    });
    return is_hit;
}

void all_hits(const Bvh& bvh, const Ray& ray, std::vector<Match>& found) {
    found.clear();
    std::vector<Match> on_borders;
    kernels().visit_along(bvh, ray, [&](Slot slot) {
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
