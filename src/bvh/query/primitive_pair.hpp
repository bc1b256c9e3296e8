// One primitive against another, of any shapes.
#pragma once

#include "bvh/kernels.hpp"

namespace gts_bbox {

/// A primitive where it lies. A point or a segment is the degenerate triangle that covers it.
struct Placed {
    Shape shape;
    Triangle corners;

    /// A box cannot be moved.
    Placed(const Bvh& bvh, Slot slot, const Pose* pose = nullptr)
        : shape(bvh.shape), corners(bvh.triangle(slot)) {
        if (pose == nullptr) return;
        for (Point& corner : corners) corner = pose->move(corner);
    }
};

/// Exact. Touching counts, and boxes are solid.
bool intersects(const Placed& a, const Placed& b);

}  // namespace gts_bbox
