// The classic queries that need only a tree's boxes, on the wide BVH.
#pragma once

#include "bvh/kernels.hpp"
#include "gts/flat_tree.hpp"

namespace gts_bbox {

class BoxSearch {
public:
    /// The tree must outlive this.
    explicit BoxSearch(const FlatTree& tree);

    /// Calls `visit(leaf)` from right to left, while it returns true. `query` is ordered.
    template <class Visit>
    void visit_overlapping(const Box3& query, Visit visit) const {
        kernels().visit_overlapping(bvh_, query, [&](Slot slot) { return visit(leaves_[slot]); });
    }

    /// Appends what `walk_candidates` would. `p` is in range.
    void find_candidates(const Point& p, Candidates& candidates) const;

private:
    const FlatTree& tree_;
    Bvh bvh_;
    Buffer<GtsBBox*> leaves_;  ///< by slot
};

}  // namespace gts_bbox
