#include "bvh/query/nearest.hpp"

#include <algorithm>

#include "geometry/distance.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

Match closest(const Bvh& bvh, const NearSearch& search, Id skipped) {
    Match best = Match::none(search.limit);
    kernels().visit_near(bvh, search,
                         [&](Match match) { return match.id == skipped ? best : best = match; });
    return best.is_found() ? best : Match::none();
}

void k_nearest(const Bvh& bvh, const NearSearch& search, Id skipped, std::span<Match> found) {
    if (found.empty()) return;
    // A short list is kept in order. A long one is a heap, with the farthest match on top.
    constexpr std::size_t longest_sorted_list = 128;
    const bool is_heap = found.size() > longest_sorted_list;
    Match* const first = found.data();
    Match* end = first;
    Match limit = Match::none(search.limit);
    kernels().visit_near(bvh, search, [&](Match match) {
        if (match.id == skipped) return limit;
        if (end == first + found.size()) {
            if (is_heap) std::pop_heap(first, end);
            --end;
        }
        Match* place = end++;
        for (; !is_heap && place != first && match < place[-1]; --place) *place = place[-1];
        *place = match;
        if (is_heap) std::push_heap(first, end);
        if (end == first + found.size()) limit = is_heap ? *first : end[-1];
        return limit;
    });
    if (is_heap) sort_in_steps(std::span(first, end));
    std::fill(end, first + found.size(), Match::none());
}

void all_within(const Bvh& bvh, const NearSearch& search, Id skipped,
                std::vector<ListEntry>& found) {
    const auto first = std::ssize(found);
    kernels().visit_near(bvh, search, [&](Match match) {
        if (match.id != skipped) found.push_back({match.value, match.id, 0});
        return Match::none(search.limit);
    });
    sort_in_steps(std::span(found.begin() + first, found.end()));
}

[[gnu::flatten]] Foot foot_on(const Bvh& bvh, Slot slot, const Point& p) {
    const Triangle corners = bvh.triangle(slot);
    const auto& [a, b, c] = corners;
    if (bvh.shape == Shape::box) {
        const Point nearest = nearest_in_box(p, a, b);
        return {norm(p - nearest), nearest, {}};
    }
    const Projection<double> nearest = bvh.shape == Shape::triangle
                                           ? project_on_triangle(p, a, b, c)
                                           : project_on_segment(p, a, b);
    const Point weights = weights_of(nearest);
    return {sqrt(nearest.distance2), point_at(corners, weights), weights};
}

}  // namespace gts_bbox
