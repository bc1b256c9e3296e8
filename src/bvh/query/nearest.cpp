#include "bvh/query/nearest.hpp"

#include <algorithm>

#include "runtime/small_vector.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t fewest_to_take_turns = 8;

Foot foot_at(const Triangle& corners, const Projection<double>& projection) {
    const Point weights = weights_of(projection);
    return {sqrt(projection.distance2), point_at(corners, weights), weights};
}

}  // namespace

Match closest(const Bvh& bvh, const NearSearch& search, Id skipped) {
    Match best = Match::none(search.limit);
    kernels().visit_near(bvh, search,
                         [&](Match match) { return match.id == skipped ? best : best = match; });
    return best.is_found() ? best : Match::none();
}

void closest_to_each(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found) {
    if (queries.size() >= fewest_to_take_turns && bvh.size > 0)
        return kernels().closest_to_each(bvh, queries, found);
    Slot hint = no_slot;
    for (const auto& [point, limit, skipped] : queries) {
        *found = closest(bvh, {point, limit, hint}, skipped);
        hint = found++->slot;
    }
}

void k_nearest(const Bvh& bvh, const NearSearch& search, Id skipped, std::span<Match> found) {
    if (found.empty()) return;
    // A short list is kept in order. A long one is a heap, with the farthest match on top.
    constexpr std::size_t longest_sorted_list = 128;
    const Match unreached = Match::none(search.limit);
    Match* const first = found.data();
    Match* const last = &found.back();
    Match* end = first;
    if (found.size() <= longest_sorted_list) {
        *last = unreached;
        kernels().visit_near(bvh, search, [&end, first, last, skipped](Match match) {
            if (match.id == skipped) return *last;
            Match* place = std::min(end, last);
            end = place + 1;
            for (; place != first && match.value < place[-1].value; --place) *place = place[-1];
            for (; place != first && match < place[-1]; --place) *place = place[-1];
            *place = match;
            return *last;
        });
    } else {
        kernels().visit_near(bvh, search, [&](Match match) {
            if (match.id != skipped) {
                if (end > last) std::pop_heap(first, end--);
                *end++ = match;
                std::push_heap(first, end);
            }
            return end > last ? *first : unreached;
        });
        sort_in_steps(std::span(first, end));
    }
    std::fill(end, last + 1, Match::none());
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
    return foot_at(corners, bvh.shape == Shape::triangle ? project_on_triangle(p, a, b, c)
                                                         : project_on_segment(p, a, b));
}

[[gnu::flatten]] void for_each_foot(const Bvh& bvh, std::span<const ClosestQuery> queries,
                                    const Match* found,
                                    FunctionRef<void(std::size_t, const Foot&)> visit) {
    const bool is_in_lanes = bvh.shape == Shape::triangle && bvh.size > 0 && queries.size() > 1;
    SmallVector<Projection<double>, 256> projections;
    if (is_in_lanes) {
        projections.resize(queries.size());
        kernels().project_each(bvh, queries, found, &projections[0]);
    }
    for (std::size_t i = 0; i < queries.size(); ++i) {
        const Slot slot = found[i].slot;
        if (slot == no_slot) continue;
        visit(i, is_in_lanes ? foot_at(bvh.triangle(slot), projections[i])
                             : foot_on(bvh, slot, queries[i].point));
    }
}

}  // namespace gts_bbox
