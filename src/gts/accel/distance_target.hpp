// What a sampled distance measures to, and the fastest way to many distances from it.
#pragma once

#include <span>

#include "gts/accel/frozen.hpp"
#include "runtime/lazy.hpp"

namespace gts_bbox {

class DistanceTarget {
public:
    DistanceTarget(GNode* tree, GtsBBoxDistFunc distance) : tree_(tree), distance_(distance) {}

    /// Stands for the tree of these triangles or segments, last first, and builds that only if it
    /// must. There is at least one, and they outlive this.
    DistanceTarget(std::span<const gpointer> objects, Shape shape, GtsBBoxDistFunc distance);

    DistanceTarget(const DistanceTarget&) = delete;
    DistanceTarget& operator=(const DistanceTarget&) = delete;
    ~DistanceTarget();

    [[nodiscard]] GtsBBoxDistFunc distance() const { return distance_; }
    GNode* tree();
    Box3 bounds();

    /// Whether `measure` can be used. That takes a known distance function, a tree that passes the
    /// snapshot's checks, and enough points to repay a wide BVH.
    bool prepare_for(std::size_t point_count);

    /// Sets each value to what gts_bb_tree_point_distance gives for that point, on all allowed
    /// cores.
    void measure(std::span<const Point> points, std::span<double> values);

private:
    std::span<const gpointer> objects_;
    Shape shape_{};
    GNode* tree_ = nullptr;
    GtsBBoxDistFunc distance_;
    KnownDistance known_{};
    Lazy<FlatTree> flat_;
    Lazy<ObjectBvh> snapshot_;
    const ObjectBvh* search_ = nullptr;
};

}  // namespace gts_bbox
