#include "gts/accel/packed_candidates.hpp"

#include "gts/compat/box_arithmetic.hpp"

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

PackedCandidates::PackedCandidates(const FlatTree& tree)
    : tree_(tree), pairs_(tree.leaves().size() - 1) {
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
double PackedCandidates::first_limit(const Point& p) const {
    Double2 limit(std::numeric_limits<double>::infinity());
    for (Child at = 0; !is_leaf(at);) {
        const Pair& pair = pairs_[at];
        const auto [lower, upper] =
            distance_bounds(load(pair.low), load(pair.high), vec_cast<Double2>(p));
        limit = min(limit, upper);
        at = pair.branches[lower[1] < lower[0] ? 1 : 0];
    }
    return min_of_lanes(limit)[0];
}

// Breadth first, so that no step waits for the one before it, and none branches on a bound.
[[gnu::flatten]] void PackedCandidates::find(const Point& point, Candidates& candidates) const {
    const auto p = vec_cast<Double2>(point);
    const Pair* pairs = pairs_.begin();
    constexpr std::uint32_t end_of_list = 0;  // the head follows no link
    Double2 limit(first_limit(point));
    SmallVector<Link, 1024> link_storage;
    SmallVector<std::uint32_t, 1024> queue_storage;
    link_storage.push_back({0, 0, end_of_list});
    queue_storage.push_back(0);
    for (std::size_t turn = 0; turn < queue_storage.size();) {
        // Room is made for a whole level at once, which keeps the ends in registers.
        const std::size_t level_end = queue_storage.size();
        auto link_count = static_cast<std::uint32_t>(link_storage.size());
        std::size_t queued = level_end;
        link_storage.resize(link_count + level_end - turn);
        queue_storage.resize(queued + 2 * (level_end - turn));
        Link* links = link_storage.begin();
        std::uint32_t* queue = queue_storage.begin();
        for (; turn < level_end; ++turn) {
            const std::uint32_t opened = queue[turn];
            const Pair& pair = pairs[links[opened].subtree];
            const auto [lower, upper] = distance_bounds(load(pair.low), load(pair.high), p);
            const unsigned is_near = (lower <= limit).bits();
            limit = min(limit, min_of_lanes(upper));
            double lowers[2];
            lower.store(lowers);

            const auto place = [&](std::size_t side, std::uint32_t link, std::uint32_t next) {
                const Child branch = pair.branches[side];
                const std::size_t opens = is_near >> side & ~branch / leaf_flag;
                links[link] = {lowers[side], branch, next};
                queue[queued] = link;
                queued += opens;
                __builtin_prefetch(pairs[branch * opens].low);
                __builtin_prefetch(pairs[branch * opens].branches);
            };
            // The branch that libgts enters first is the nearer one, so it is kept if either is.
            const auto entered_first =
                static_cast<std::size_t>(is_left_entered_first(lowers[1], lowers[0]));
            const std::uint32_t keeps_both = is_near & is_near >> 1;
            const std::uint32_t next = links[opened].next;
            place(entered_first, opened, next + (link_count - next) * keeps_both);
            place(1 - entered_first, link_count, next);
            link_count += keeps_both;
        }
        link_storage.resize(link_count);
        queue_storage.resize(queued);
    }

    // The links are in the order of libgts's walk, and its list is the reverse.
    SmallVector<GtsBBox*, 256> reached;
    std::uint32_t at = 0;
    do {
        const Link& link = link_storage[at];
        const bool is_candidate = link.lower <= limit[0];
        GtsBBox* leaf =
            tree_.leaves()[(link.subtree & ~leaf_flag) * static_cast<std::size_t>(is_candidate)];
        __builtin_prefetch(&leaf->bounded);
        reached.push_back_if(is_candidate, leaf);
        at = link.next;
    } while (at != end_of_list);
    while (!reached.empty()) candidates.push_back(reached.pop_back());
}

}  // namespace gts_bbox
