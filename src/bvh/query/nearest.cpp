#include "bvh/query/nearest.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"
#include "geometry/distance.hpp"

namespace gts_bbox {

Match closest(const Bvh& bvh, const Point& p, double max_distance, Slot hint) {
    Match best;
    kernels().visit_near(bvh, p, max_distance, hint, [&](Slot slot, double distance) {
        best = std::min(best, Match{distance, bvh.ids[slot], slot});
        return best.value;
    });
    return best;
}

void k_nearest(const Bvh& bvh, const Point& p, std::size_t count, double max_distance,
               std::vector<Match>& found) {
    found.clear();
    if (count == 0) return;
    // Once full, `found` is a heap with the farthest match on top.
    kernels().visit_near(bvh, p, max_distance, no_slot, [&](Slot slot, double distance) {
        const Match match{distance, bvh.ids[slot], slot};
        if (found.size() < count) {
            found.push_back(match);
            if (found.size() < count) return max_distance;
            std::make_heap(found.begin(), found.end());
        } else if (match < found.front()) {
            std::pop_heap(found.begin(), found.end());
            found.back() = match;
            std::push_heap(found.begin(), found.end());
        }
        return found.front().value;
    });
    std::sort(found.begin(), found.end());
}

[[gnu::flatten]] Foot foot_on(const Bvh& bvh, Slot slot, const Point& p) {
    const Triangle corners = bvh.triangle(slot);
    const auto& [a, b, c] = corners;
    if (bvh.shape == Shape::box) {
        const Point nearest = nearest_in_box(p, a, b);
        return {norm(p - nearest), nearest, {}};
    }
    const auto [distance2, u, v] = bvh.shape == Shape::triangle ? project_on_triangle(p, a, b, c)
                                                                : project_on_segment(p, a, b);
    const Point weights{max(1 - u - v, 0.0), u, v};

    // Stepping from the heaviest corner returns a corner, or a shared coordinate, exactly.
    const Point& base = corners[largest_axis(weights)];
    const Point step = weights[0] * (a - base) + weights[1] * (b - base) + weights[2] * (c - base);
    return {sqrt(distance2), base + step, weights};
}

}  // namespace gts_bbox
