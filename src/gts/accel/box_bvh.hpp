// The classic overlap queries of a frozen tree, on the wide BVH.
#pragma once

#include "bvh/kernels.hpp"
#include "gts/accel/flat_tree.hpp"

namespace gts_bbox {

class BoxBvh {
public:
    explicit BoxBvh(const FlatTree& tree);

    /// Calls `visit(leaf)` from right to left, while it returns true. `query` is ordered.
    template <class Visit>
    void visit_overlapping(const Box3& query, Visit visit) const {
        kernels().visit_overlapping(bvh_, query, OverlapTest::boxes, [&](Slot slot) {
            return visit(leaves_[slot]) ? Next::go_on : Next::stop;
        });
    }

private:
    Bvh bvh_;
    Buffer<GtsBBox*> leaves_;  ///< by slot
};

}  // namespace gts_bbox
