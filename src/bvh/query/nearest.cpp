#include "bvh/query/nearest.hpp"

#include <algorithm>

#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t fewest_to_take_turns = 8;

/// A running mean, which jumps with its values.
void follow(double& usual, double value) {
    usual = abs(value - usual) < value / 3 ? (usual + value) / 2 : value;
}

Foot foot_at(const Triangle& corners, const Projection<double>& projection) {
    const Point weights = weights_of(projection);
    return {sqrt(projection.distance2), point_at(corners, weights), weights};
}

void search_each(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found) {
    if (queries.size() >= fewest_to_take_turns && bvh.size > 0)
        return kernels().closest_to_each(bvh, queries, found);
    Slot hint = no_slot;
    for (const auto& [point, limit, skipped] : queries) {
        *found = closest(bvh, {point, limit, hint}, {{&skipped, 1}});
        hint = found++->slot;
    }
}

/// In a cloud, the distances just found suggest a radius for the next queries, and the few that it
/// does not settle are searched for. Returns how many it answered before the guesses ceased to pay.
std::size_t closest_by_guesses(const Bvh& bvh, std::span<const ClosestQuery> queries,
                               Match* found) {
    std::size_t done = fewest_to_take_turns;
    search_each(bvh, queries.first(done), found);
    SmallVector<ClosestQuery, 256> unsettled;
    SmallVector<std::size_t, 256> places;
    for (std::size_t sampled = 0; done < queries.size() && 4 * unsettled.size() < done;) {
        double sum = 0;
        double count = 0;
        for (const Match& match : std::span(found + sampled, found + done)) {
            sum += match.is_found() ? match.value : 0;
            count += match.is_found() ? 1 : 0;
        }
        const double radius = tuned::radius_over_mean * sum / max(count, 1.0);
        std::array<ClosestQuery, Kernels::most_cloud_queries> storage;
        const std::span lot(storage.data(), std::min(storage.size(), queries.size() - done));
        for (std::size_t i = 0; i < lot.size(); ++i) {
            lot[i] = queries[done + i];
            lot[i].limit = min(lot[i].limit, radius);
        }
        if (!kernels().closest_in_cloud(bvh, lot, found + done)) break;
        for (sampled = done; done < sampled + lot.size(); ++done) {
            unsettled.push_back_if(!found[done].is_found(), queries[done]);
            places.push_back_if(!found[done].is_found(), done);
        }
    }
    SmallVector<Match, 256> matches;
    matches.resize(unsettled.size());
    search_each(bvh, unsettled, matches.begin());
    for (std::size_t i = 0; i < places.size(); ++i) found[places[i]] = matches[i];
    return done;
}

}  // namespace

Match closest(const Bvh& bvh, const NearSearch& search, Skipped skipped) {
    Match best = Match::none(search.limit);
    kernels().visit_near(bvh, search,
                         [&](Match match) { return skipped.has(match.id) ? best : best = match; });
    return best.is_found() ? best : Match::none();
}

void closest_to_each(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found) {
    std::size_t done = 0;
    if (bvh.shape == Shape::point && bvh.size > 0 && queries.size() >= Kernels::most_cloud_queries)
        done = closest_by_guesses(bvh, queries, found);
    search_each(bvh, queries.subspan(done), found + done);
}

NearestSearch::NearestSearch(const Bvh& bvh, std::size_t k) : bvh_(bvh), k_(std::min(k, bvh.size)) {
    found_.resize(std::max(k_, Gathering::capacity));
}

std::span<const Match> NearestSearch::find(const Point& p, double limit, Skipped skipped) {
    if (k_ == 0) return {};
    std::optional<std::size_t> count;
    if (bvh_.shape == Shape::point && k_ >= 4 && k_ <= Gathering::capacity / 2 &&
        usual_radius_ > 0) {
        if (trust_ > 0) count = gather(p, 0, usual_radius_, limit, skipped);
        // Without trust, it is tried again after a while.
        trust_ = trust_ <= 0  ? trust_ + 1
                 : count      ? std::min(trust_ + 1, 16)
                 : trust_ > 4 ? trust_ - 4
                              : -64;
        // Off a surface the radius varies with the height, but the spread along the surface does
        // not.
        if (!count && k_ >= 8 && usual_spread_ > 0) {
            const Match nearest = closest(bvh_, {p, limit, hint_});
            count =
                nearest.is_found() ? gather(p, nearest.value, usual_spread_, limit, skipped) : 0;
        }
    }
    // A longer list that starts from a neighbour's answer fills with wrong entries.
    if (!count) count = search({p, limit, k_ < 4 ? hint_ : no_slot}, skipped);
    hint_ = *count > 0 ? found_[0].slot : no_slot;
    const double radius = *count == k_ ? found_[k_ - 1].value : min(limit, 4 * max_coordinate);
    follow(usual_radius_, radius);
    if (*count == k_) follow(usual_spread_, sqrt(square(radius) - square(found_[0].value)));
    return {found_.begin(), *count};
}

// All points within a guess of the radius are the nearest, if there are enough of them.
std::optional<std::size_t> NearestSearch::gather(const Point& p, double height, double spread,
                                                 double limit, Skipped skipped) {
    const double room = 1 + 0.65 / sqrt(static_cast<double>(k_));
    for (int attempt = 0; attempt < 3; ++attempt) {
        spread *= room * (attempt == 2 ? room : 1);
        const double radius = min(sqrt(square(height) + square(spread)), limit);
        std::size_t count = kernels().gather_points(bvh_, {p, radius}, found_.begin());
        if (count > Gathering::capacity) break;
        if (!skipped.ids.empty())
            count = std::remove_if(found_.begin(), found_.begin() + count,
                                   [&](const Match& match) { return skipped.has(match.id); }) -
                    found_.begin();
        if (count >= k_ || radius == limit) return std::min(count, k_);
    }
    return {};
}

std::size_t NearestSearch::search(const NearSearch& search, Skipped skipped) {
    const Bvh& bvh = bvh_;
    const std::span found(found_.begin(), k_);
    // A short list is kept in order. A long one is a heap, with the farthest match on top.
    constexpr std::size_t longest_sorted_list = 128;
    const Match unreached = Match::none(search.limit);
    Match* const first = found.data();
    Match* const last = &found.back();
    Match* end = first;
    if (found.size() <= longest_sorted_list) {
        *last = unreached;
        kernels().visit_near(bvh, search, [&end, first, last, skipped](Match match) {
            if (skipped.has(match.id)) return *last;
            Match* place = std::min(end, last);
            end = place + 1;
            for (; place != first && match.value < place[-1].value; --place) *place = place[-1];
            for (; place != first && match < place[-1]; --place) *place = place[-1];
            *place = match;
            return *last;
        });
    } else {
        kernels().visit_near(bvh, search, [&](Match match) {
            if (!skipped.has(match.id)) {
                if (end > last) std::pop_heap(first, end--);
                *end++ = match;
                std::push_heap(first, end);
            }
            return end > last ? *first : unreached;
        });
        sort_in_steps(std::span(first, end));
    }
    return end - first;
}

void all_within(const Bvh& bvh, const NearSearch& search, Skipped skipped,
                std::vector<ListEntry>& found) {
    if (bvh.shape == Shape::point && bvh.size > 0) {
        std::array<Match, Gathering::capacity> matches;
        if (const std::size_t count =
                kernels().gather_points(bvh, {search.point, search.limit}, matches.data());
            count <= matches.size()) {
            for (const Match& match : std::span(matches).first(count)) {
                if (!skipped.has(match.id)) found.push_back({match.value, match.id, 0});
            }
            return;
        }
    }
    kernels().visit_near(bvh, search, [&](Match match) {
        if (!skipped.has(match.id)) found.push_back({match.value, match.id, 0});
        return Match::none(search.limit);
    });
    sort_in_steps(found);
}

[[gnu::flatten]] Foot foot_on(Shape shape, const Triangle& corners, const Point& p) {
    const auto& [a, b, c] = corners;
    if (shape == Shape::box) {
        const Point nearest = nearest_in_box(p, a, b);
        return {norm(p - nearest), nearest, {}};
    }
    return foot_at(corners, shape == Shape::triangle ? project_on_triangle(p, a, b, c)
                                                     : project_on_segment(p, a, b));
}

[[gnu::flatten]] void for_each_foot(const Bvh& bvh, std::span<const ClosestQuery> queries,
                                    const Match* found, FootVisitor visit) {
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
