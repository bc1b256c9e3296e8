// One BVH against another, which a pose may move. A null pose leaves it where it is.
#pragma once

#include "bvh/solid/solid.hpp"

namespace gts_bbox {

/// Whether any two primitives intersect, or are closer than `margin`.
bool collide(const Bvh& first, const Bvh& second, const Pose* pose, double margin);

/// For trees that do not collide: whether some part of one is inside the other. A tree that does
/// not hold triangles has a null solid.
bool one_holds_the_other(const Bvh& first, const Solid* first_solid, const Bvh& second,
                         const Solid* second_solid, const Pose* pose);

struct Clearance {
    double distance = no_limit;  ///< 0 only if the two intersect
    Slot first = no_slot;
    Slot second = no_slot;
};

/// The nearest pair within `max_distance`. Ties go to the lowest id in `first`, and then in
/// `second`.
Clearance clearance(const Bvh& first, const Bvh& second, const Pose* pose, double max_distance);

}  // namespace gts_bbox
