#include "gts/accel/flat_tree.hpp"

#include <algorithm>
#include <atomic>

#include "bvh/build/arrange.hpp"
#include "bvh/build/fit.hpp"
#include "gts/compat/box_arithmetic.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

std::optional<FlatTree> FlatTree::of(const GNode* tree, std::size_t max_leaves) {
    FlatTree flat;
    flat.bounds_ = box_at(tree);
    if (!is_in_range(flat.bounds_.low) || !is_in_range(flat.bounds_.high)) return {};

    struct Postponed {
        const GNode* node;
        std::size_t fork;
    };
    SmallVector<Postponed, 64> postponed;
    std::vector<const GtsBBox*> fork_boxes;
    for (const GNode* node = tree;;) {
        if (const GNode* left = node->children) {
            const GNode* right = left->next;
            if (right == nullptr || right->next != nullptr) return {};
            __builtin_prefetch(left->children);
            __builtin_prefetch(right->children);
            fork_boxes.push_back(bbox_at(node));

            postponed.push_back({left, flat.middles_.size()});
            flat.middles_.push_back(0);
            flat.branch_boxes_.push_back({bbox_at(right), bbox_at(left)});
            node = right;
            continue;
        }
        if (flat.leaves_.size() == std::min(max_leaves, max_primitives)) return {};
        flat.leaves_.push_back(bbox_at(node));
        if (postponed.empty()) break;
        const Postponed next = postponed.pop_back();
        flat.middles_[next.fork] = static_cast<Id>(flat.leaves_.size());
        node = next.node;
    }

    // Apart from the walk, so that the cache misses overlap.
    std::atomic<bool> is_regular = flat.bounds_.is_ordered();
    parallel_for(fork_boxes.size(), 2048, {}, [&](std::size_t begin, std::size_t end) {
        for (std::size_t fork = begin; fork < end; ++fork) {
            for (const GtsBBox* later : flat.branch_boxes_[std::min(fork + 8, end - 1)]) {
                __builtin_prefetch(&later->x1);
                __builtin_prefetch(&later->z2);
            }
            Box3 united = box_of(flat.branch_boxes_[fork][0]);
            const Box3 other = box_of(flat.branch_boxes_[fork][1]);
            const bool are_ordered = united.is_ordered() && other.is_ordered();
            united.widen(other);
            if (!are_ordered || united != box_of(fork_boxes[fork])) is_regular = false;
        }
    });
    if (!is_regular) return {};
    return flat;
}

// A branch with k leaves has k - 1 forks, which tells where the second branch's numbers start.
FlatTree::Fork FlatTree::branch(Fork fork, bool is_second) const {
    const Id middle = middles_[fork.number];
    return is_second ? Fork{fork.number + middle - fork.first_leaf, middle}
                     : Fork{fork.number + 1, fork.first_leaf};
}

FlatTree::Fork FlatTree::lowest_common(Fork fork, Id first, Id last) const {
    for (;;) {
        const Id middle = middles_[fork.number];
        if (middle - first - 1 < last - first) return fork;  // first < middle <= last
        fork = branch(fork, first >= middle);
    }
}

Bvh FlatTree::to_bvh(Shape shape, const Buffer<Point>& corners) const {
    Bvh bvh = arrange(
        shape, leaves_.size(),
        [&](std::size_t begin, std::size_t end, bool must_halve) -> std::size_t {
            if (must_halve) return halfway(begin, end);
            return middles_[lowest_common({}, static_cast<Id>(begin), static_cast<Id>(end - 1))
                                .number];
        },
        {});
    fit(bvh, Coordinates::of(corners.begin()), nullptr, bounds_, {});
    refine(bvh);
    return bvh;
}

// libgts lists the leaves that it reaches last first.
GtsBBox* FlatTree::listed_first(std::span<Id> ids, const Point& p) const {
    std::ranges::sort(ids);
    for (Fork fork{}; ids.size() > 1;) {
        fork = lowest_common(fork, ids.front(), ids.back());
        const auto middle = std::ranges::lower_bound(ids, middles_[fork.number]);
        const auto [right, left] = branch_boxes_[fork.number];
        const auto lower = distance_bounds(box_of(right), box_of(left), p).lower;
        const bool is_left_last = !is_left_entered_first(lower[1], lower[0]);
        ids = is_left_last ? std::span(middle, ids.end()) : std::span(ids.begin(), middle);
        fork = branch(fork, is_left_last);
    }
    return leaves_[ids.front()];
}

void FlatTree::for_each_branch(
    FunctionRef<void(Id, std::size_t, const GtsBBox*, Child)> visit) const {
    struct Subtree {
        Fork top;
        Id end;
    };
    SmallVector<Subtree, 64> pending;
    pending.push_back({{}, static_cast<Id>(leaves_.size())});
    while (!pending.empty()) {
        const auto [fork, end] = pending.pop_back();
        for (const std::size_t side : {1, 0}) {
            const Subtree below{branch(fork, side == 1), side == 1 ? end : middles_[fork.number]};
            const bool is_single = below.end - below.top.first_leaf == 1;
            visit(fork.number, side, branch_boxes_[fork.number][side],
                  is_single ? leaf_flag | below.top.first_leaf : below.top.number);
            pending.push_back_if(!is_single, below);
        }
    }
}

}  // namespace gts_bbox
