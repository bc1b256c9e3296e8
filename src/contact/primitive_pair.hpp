// One primitive against another, of any shapes.
#pragma once

#include "bvh/bvh.hpp"
#include "geometry/nearest_points.hpp"
#include "geometry/pose.hpp"

namespace gts_bbox {

/// A primitive where it lies. A point or a segment is the degenerate triangle that covers it.
struct Placed {
    Shape shape;
    Triangle corners;

    Placed(Shape kind, const Triangle& where) : shape(kind), corners(where) {}

    /// A box cannot be moved.
    Placed(const Bvh& bvh, Slot slot, const Pose* pose = nullptr)
        : shape(bvh.shape), corners(bvh.triangle(slot)) {
        if (pose == nullptr) return;
        for (Point& corner : corners) corner = pose->move(corner);
    }
};

/// Exact. Touching counts, and boxes are solid.
bool intersects(const Placed& a, const Placed& b);

/// For two that do not intersect. It is never 0.
double distance_between(const Placed& a, const Placed& b);

/// If they intersect, both are one point that they have in common.
NearestPoints nearest_points(const Placed& a, const Placed& b);

}  // namespace gts_bbox
