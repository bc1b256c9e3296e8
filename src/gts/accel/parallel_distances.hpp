// Many point distances in one call, on all allowed cores.
#pragma once

#include <span>

#include "gts/accel/frozen.hpp"
#include "runtime/lazy.hpp"

namespace gts_bbox {

/// The wide BVH for one bulk call: the frozen tree's, or a snapshot that ends with the call.
class ParallelDistances {
public:
    /// Becomes usable only for one of libgts's own distance functions, on a tree that passes the
    /// snapshot's checks, and if this many points repay it.
    ParallelDistances(GNode* tree, GtsBBoxDistFunc distance, std::size_t point_count);

    [[nodiscard]] bool is_usable() const { return search_ != nullptr; }

    /// Sets each value to what gts_bb_tree_point_distance gives for that point.
    void measure(std::span<const Point> points, std::span<double> values) const;

private:
    GNode* tree_;
    KnownDistance distance_{};
    Lazy<FlatTree> flat_;
    Lazy<ObjectBvh> snapshot_;
    const ObjectBvh* search_ = nullptr;
};

}  // namespace gts_bbox
