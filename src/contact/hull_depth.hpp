// The shortest move that parts the convex hulls of two trees, by the expanding polytope of van den
// Bergen, "Proximity Queries and Penetration Depth Computation on 3D Game Objects" (2001).
#pragma once

#include "bvh/posed.hpp"

namespace gts_bbox {

/// The direction in which `second` leaves `first` soonest, to within `tolerance` in the length of
/// the move. Neither is empty, nor holds boxes.
Point way_between_hulls(const Posed& first, const Posed& second, double tolerance);

}  // namespace gts_bbox
