#include "gts/accel/box_bvh.hpp"

namespace gts_bbox {

BoxBvh::BoxBvh(const FlatTree& tree) {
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

}  // namespace gts_bbox
