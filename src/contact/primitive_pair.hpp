// One primitive against another, of any shapes.
#pragma once

#include "bvh/posed.hpp"
#include "geometry/nearest_points.hpp"

namespace gts_bbox {

/// Exact. Touching counts, and boxes are solid.
bool intersects(const Primitive& a, const Primitive& b);

/// For two that do not intersect. It is never 0.
double distance_between(const Primitive& a, const Primitive& b);

/// If they intersect, both are one point that they have in common.
NearestPoints nearest_points(const Primitive& a, const Primitive& b);

/// Goes from `p` to the nearest point of each tree in turn, which often ends at their nearest pair.
/// Neither is empty.
std::array<Slot, 2> nearest_by_turns(const Posed& first, const Posed& second, Point p);

}  // namespace gts_bbox
