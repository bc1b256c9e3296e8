// A GNode tree's leaves and shape, copied into arrays.
//
// In a regular tree (binary, and each inner box exactly the union of its children) libgts's answers
// depend on the leaves alone: the candidates are those whose lower bound is at most the least upper
// bound. The shape decides only their order. Any search structure can then find the leaves, and
// this class puts them in order.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bvh/bvh.hpp"
#include "gts/compat/candidate_walk.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

class FlatTree {
public:
    /// Nothing unless the tree is regular, in range and has at most `max_leaves` leaves.
    static std::optional<FlatTree> of(const GNode* tree, std::size_t max_leaves = max_primitives);

    /// From right to left, the order in which a list is built. A position here is a leaf's id.
    [[nodiscard]] const std::vector<GtsBBox*>& leaves() const { return leaves_; }

    /// A BVH that groups the leaves as the tree does, so that slot order is id order. `corners`
    /// holds `corner_count(shape)` points for each leaf.
    [[nodiscard]] Bvh to_bvh(Shape shape, const Buffer<Point>& corners) const;

    /// Of these candidates for `p`, the one that comes first in libgts's list. `ids` is scratch.
    [[nodiscard]] GtsBBox* listed_first(std::span<Id> ids, const Point& p) const;

    /// Calls `visit(fork, side, box, branch)` for side 0 (right) and side 1 (left) of each fork.
    /// The root is fork 0. A branch is a fork's number, or `leaf_flag` and a leaf's id.
    void for_each_branch(FunctionRef<void(Id, std::size_t, const GtsBBox*, Child)> visit) const;

private:
    /// An inner node, by its number in depth-first order, and its first leaf.
    struct Fork {
        Id number;
        Id first_leaf;
    };

    [[nodiscard]] Fork branch(Fork fork, bool is_second) const;
    [[nodiscard]] Fork lowest_common(Fork fork, Id first, Id last) const;

    Box3 bounds_{};
    std::vector<GtsBBox*> leaves_;
    std::vector<Id> middles_;  ///< by fork: the first leaf of its second branch
    std::vector<std::array<const GtsBBox*, 2>> branch_boxes_;
};

}  // namespace gts_bbox
