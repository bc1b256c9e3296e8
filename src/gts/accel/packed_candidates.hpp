// libgts's candidate list for a frozen tree.
//
// The order of that list comes from the binary tree, and far from a surface it runs to hundreds of
// leaves. Walking a packed copy of the binary tree gives it in order, which is several times faster
// than finding the leaves in the wide BVH and ordering them afterwards.
#pragma once

#include "gts/accel/flat_tree.hpp"

namespace gts_bbox {

class PackedCandidates {
public:
    /// The tree has at least two leaves, and must outlive this.
    explicit PackedCandidates(const FlatTree& tree);

    /// Appends what `walk_candidates` would. `p` is in range.
    void find(const Point& p, Candidates& candidates) const;

private:
    /// Both branches of a fork, side by side.
    struct alignas(64) Pair {
        double low[3][2];
        double high[3][2];
        Child branches[2];  ///< a fork's number, or `leaf_flag` and a leaf's id
    };

    [[nodiscard]] double first_limit(const Point& p) const;

    const FlatTree& tree_;
    Buffer<Pair> pairs_;
};

}  // namespace gts_bbox
