#include "gts/flat_tree.hpp"

#include <algorithm>

#include "bvh/build.hpp"
#include "gts/box_math.hpp"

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
    for (const GNode* node = tree;;) {
        if (!box_at(node).is_ordered()) return {};
        if (const GNode* left = node->children) {
            const GNode* right = left->next;
            if (right == nullptr || right->next != nullptr) return {};
            Box3 both_children = box_at(left);
            both_children.widen(box_at(right));
            if (both_children != box_at(node)) return {};

            postponed.push_back({left, flat.middles_.size()});
            flat.middles_.push_back(0);
            flat.branch_boxes_.push_back({bbox_at(right), bbox_at(left)});
            node = right;
            continue;
        }
        if (flat.leaves_.size() == std::min(max_leaves, max_primitives)) return {};
        flat.leaves_.push_back(bbox_at(node));
        if (postponed.empty()) return flat;
        const Postponed next = postponed.pop_back();
        flat.middles_[next.fork] = static_cast<Id>(flat.leaves_.size());
        node = next.node;
    }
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
        [&](std::size_t begin, std::size_t end) {
            return middles_[lowest_common({}, static_cast<Id>(begin), static_cast<Id>(end - 1))
                                .number];
        },
        [](std::size_t begin, std::size_t end) { return halfway(begin, end); });
    fit(bvh, {reinterpret_cast<const std::byte*>(corners.begin()), sizeof(Point)}, nullptr,
        bounds_);
    return bvh;
}

void FlatTree::append_as_listed(std::span<Id> ids, const Point& p, Candidates& candidates) const {
    std::ranges::sort(ids);
    struct Group {
        const Id* begin;
        const Id* end;
        Fork above;
    };
    SmallVector<Group, 64> groups;
    groups.push_back({ids.data(), ids.data() + ids.size(), {}});
    while (!groups.empty()) {
        const auto [begin, end, above] = groups.pop_back();
        if (end - begin == 1) {
            candidates.push_back(leaves_[*begin]);
            continue;
        }
        const Fork fork = lowest_common(above, *begin, end[-1]);
        const Id* middle = std::lower_bound(begin, end, middles_[fork.number]);
        const std::array<Group, 2> sides{
            {{begin, middle, branch(fork, false)}, {middle, end, branch(fork, true)}}};
        // The walk enters the nearer child first, or the right one on a tie, and lists it last.
        const auto [right, left] = branch_boxes_[fork.number];
        const auto lower = distance_bounds(box_of(right), box_of(left), p).lower;
        const auto entered_first = static_cast<std::size_t>(lower[1] < lower[0]);
        groups.push_back(sides[entered_first]);
        groups.push_back(sides[1 - entered_first]);
    }
}

}  // namespace gts_bbox
