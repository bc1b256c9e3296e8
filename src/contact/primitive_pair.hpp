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

}  // namespace gts_bbox
