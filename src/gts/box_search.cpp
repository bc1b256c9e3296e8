#include "gts/box_search.hpp"

#include "bvh/nearest.hpp"
#include "gts/box_math.hpp"

namespace gts_bbox {

BoxSearch::BoxSearch(const FlatTree& tree) : tree_(tree) {
    Buffer<Point> corners(2 * tree.leaves().size());
    Point* next = corners.begin();
    for (const GtsBBox* leaf : tree.leaves()) {
        *next++ = box_of(leaf).low;
        *next++ = box_of(leaf).high;
    }
    bvh_ = tree.to_bvh(Shape::box, corners);
    leaves_ = Buffer<GtsBBox*>(bvh_.ids.size());
    for (std::size_t slot = 0; slot < leaves_.size(); ++slot) {
        leaves_[slot] = tree.leaves()[bvh_.ids[slot] & ~padding_flag];
    }
}

void BoxSearch::find_candidates(const Point& p, Candidates& candidates) const {
    struct Reached {
        Slot slot;
        double lower;
    };
    SmallVector<Reached, 256> reached;
    double limit = no_limit;
    // The BVH's distance to a box is the root of libgts's lower bound, so it drops no candidate.
    kernels().visit_near(bvh_, p, no_limit, no_slot, [&](Slot slot, double) {
        const auto [lower, upper] = distance_bounds(bvh_.corner(slot, 0), bvh_.corner(slot, 1), p);
        reached.push_back({slot, lower});
        limit = min(upper, limit);
        return sqrt(limit);
    });
    SmallVector<Id, 256> ids;
    for (const auto [slot, lower] : reached) ids.push_back_if(lower <= limit, bvh_.ids[slot]);
    tree_.append_as_listed({ids.begin(), ids.end()}, p, candidates);
}

}  // namespace gts_bbox
