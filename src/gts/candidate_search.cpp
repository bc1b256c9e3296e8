#include "gts/candidate_search.hpp"

#include "gts/box_math.hpp"

namespace gts_bbox {
namespace {

using baseline::Double2;

Vec3<Double2> load(const double (&xyz)[3][2]) {
    return {Double2::load(xyz[0]), Double2::load(xyz[1]), Double2::load(xyz[2])};
}

/// A subtree in a linked list that is kept in the order of the result.
struct Link {
    double lower;
    Child subtree;
    std::uint32_t next;
};

}  // namespace

CandidateSearch::CandidateSearch(const FlatTree& tree) : tree_(tree), pairs_(tree.leaves().size() - 1) {
    tree.for_each_branch([&](Id fork, std::size_t side, const GtsBBox* box, Child branch) {
        Pair& pair = pairs_[fork];
        pair.branches[side] = branch;
        for (std::size_t k = 0; k < 3; ++k) {
            pair.low[k][side] = box_of(box).low[k];
            pair.high[k][side] = box_of(box).high[k];
        }
    });
}

/// The least upper bound on one greedy descent.
double CandidateSearch::first_limit(const Point& p) const {
    Double2 limit(std::numeric_limits<double>::infinity());
    for (Child at = 0; !is_leaf(at);) {
        const Pair& pair = pairs_[at];
        const auto [lower, upper] = distance_bounds(load(pair.low), load(pair.high), vec_cast<Double2>(p));
        limit = min(limit, upper);
        at = pair.branches[lower[1] < lower[0] ? 1 : 0];
    }
    return min_of_lanes(limit)[0];
}

// Breadth first, so that no step waits for the one before it, and none branches on a bound.
[[gnu::flatten]] void CandidateSearch::find(const Point& point, Candidates& candidates) const {
    const auto p = vec_cast<Double2>(point);
    constexpr std::uint32_t end_of_list = 0;  // the head follows no link
    Double2 limit(first_limit(point));
    SmallVector<Link, 1024> links;
    SmallVector<std::uint32_t, 1024> to_open;
    links.push_back({0, 0, end_of_list});
    to_open.push_back(0);
    for (std::size_t turn = 0; turn < to_open.size(); ++turn) {
        const std::uint32_t opened = to_open[turn];
        const Pair& pair = pairs_[links[opened].subtree];
        const auto [lower, upper] = distance_bounds(load(pair.low), load(pair.high), p);
        limit = min(limit, min_of_lanes(upper));
        const unsigned is_near = (lower <= limit).bits();
        double lowers[2];
        lower.store(lowers);

        // The branch that libgts enters first is the nearer one, so it is kept if either is.
        const std::size_t entered_first = is_left_entered_first(lowers[1], lowers[0]) ? 1 : 0;
        const std::size_t entered_last = 1 - entered_first;
        const auto added = static_cast<std::uint32_t>(links.size());
        const bool keeps_both = is_near == 3;
        const std::uint32_t next = links[opened].next;
        links.push_back_if(keeps_both, {lowers[entered_last], pair.branches[entered_last], next});
        links[opened] = {lowers[entered_first], pair.branches[entered_first], next + (added - next) * keeps_both};

        const auto consider = [&](std::size_t side, std::uint32_t link) {
            const auto opens = static_cast<Child>((is_near >> side & 1) > pair.branches[side] / leaf_flag);
            const Pair* wanted = &pairs_[pair.branches[side] * opens];
            __builtin_prefetch(wanted->low);
            __builtin_prefetch(wanted->high[1]);
            __builtin_prefetch(wanted->branches);
            to_open.push_back_if(opens != 0, link);
        };
        consider(entered_first, opened);
        consider(entered_last, added);
    }

    // The links are in the order of libgts's walk, and its list is the reverse.
    to_open.resize(0);
    std::uint32_t at = 0;
    do {
        to_open.push_back_if(links[at].lower <= limit[0], links[at].subtree);
        at = links[at].next;
    } while (at != end_of_list);
    while (!to_open.empty()) candidates.push_back(tree_.leaves()[to_open.pop_back() & ~leaf_flag]);
}

}  // namespace gts_bbox
