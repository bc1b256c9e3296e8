#include "contact/pairs.hpp"

#include "bvh/walk.hpp"
#include "contact/primitive_pair.hpp"
#include "geometry/intersect.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t packets_per_task = 256;

/// Cuts a tree into subtrees of about equal size, each of which is one task.
std::vector<Place> subtrees_of(const Bvh& bvh) {
    if (bvh.packet_places.size() <= packets_per_task) return {no_place};
    std::vector<Place> places;
    walk(bvh, [&](const Branch& branch) {
        const auto [first, end] = bvh.packets_under(branch.child);
        if (end - first <= packets_per_task) places.push_back(branch.place);
        return end - first > packets_per_task;
    });
    return places;
}

/// Whether the trees come so close that it pays to share out the work.
bool has_any_candidate(const PairSearch& search) {
    bool is_found = false;
    kernels().visit_pairs(search, [&](Slot, Slot) {
        is_found = true;
        return -1.0;
    });
    return is_found;
}

bool counts(const PairSearch& search, Slot first, Slot second) {
    if (search.limit > 0) {
        if (search.is_self && search.first.ids[first] > search.first.ids[second])
            std::swap(first, second);
        const Primitive a = primitive_at(search.first, first, nullptr);
        const Primitive b = primitive_at(search.second, second, search.pose);
        if (search.test == OverlapTest::boxes)
            return norm(gap_between(bounds_of(a.corners), bounds_of(b.corners))) <= search.limit;
        return intersects(a, b) || distance_between(a, b) <= search.limit;
    }
    if (search.test == OverlapTest::boxes) return true;
    if (search.is_self)
        return intersects_beyond_shared(search.first.triangle(first),
                                        search.first.triangle(second));
    return intersects(primitive_at(search.first, first, nullptr),
                      primitive_at(search.second, second, search.pose));
}

}  // namespace

std::vector<std::vector<IdPair>> meeting_slots(const PairSearch& search,
                                               const Execution& execution) {
    const bool is_second_cut = search.second.size > search.first.size;
    std::vector<Place> parts;
    if (has_any_candidate(search))
        parts = subtrees_of(is_second_cut ? search.second : search.first);

    std::vector<std::vector<IdPair>> lots(parts.size());
    // A part can meet no more than the smaller tree holds, so a tiny one is not worth a thread.
    const bool is_tiny = std::min(search.first.size, search.second.size) < packets_per_task;
    parallel_for(parts.size(), 1, {is_tiny ? 1 : execution.threads, execution.progress},
                 [&](std::size_t part, std::size_t) {
                     PairSearch task = search;
                     (is_second_cut ? task.second_part : task.first_part) = parts[part];
                     std::vector<IdPair> found;
                     kernels().visit_pairs(task, [&](Slot first, Slot second) {
                         if (counts(search, first, second)) found.push_back({first, second});
                         return search.limit;
                     });
                     lots[part] = std::move(found);
                 });
    return lots;
}

std::vector<std::vector<IdPair>> meeting_pairs(const PairSearch& search,
                                               const Execution& execution) {
    std::vector<std::vector<IdPair>> lots = meeting_slots(search, execution);
    for (std::vector<IdPair>& lot : lots) {
        spend(lot.size() / 8);
        for (IdPair& pair : lot) {
            const Id a = search.first.ids[pair[0]];
            const Id b = search.second.ids[pair[1]];
            pair = search.is_self ? IdPair{std::min(a, b), std::max(a, b)} : IdPair{a, b};
        }
    }
    return lots;
}

void points_within(const Bvh& cloud, const Point& p, double radius, Id lowest_id,
                   std::vector<ListEntry>& found) {
    if (cloud.size == 0) return;
    std::array<Match, Gathering::capacity> matches;
    const std::size_t count = kernels().gather_points(
        cloud, {p, radius, Gathering::Order::by_id, lowest_id}, matches.data());
    if (count <= matches.size()) {
        for (const Match& match : std::span(matches).first(count))
            found.push_back({0, match.id, 0});
        return;
    }
    kernels().visit_near(cloud, {p, radius}, [&](Match match) {
        if (match.id >= lowest_id) found.push_back({0, match.id, 0});
        return Match::none(radius);
    });
    sort_in_steps(found);
}

}  // namespace gts_bbox
