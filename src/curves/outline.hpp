// The outline of a solid in a plane, where parts overlap. The pieces of its surface have rounded
// corners, so their segments are joined by where they end.
#pragma once

#include "curves/curves.hpp"
#include "solid/surface/surface.hpp"

namespace gts_bbox {

/// How far beyond its offset the plane may be taken to lie, so that it is clear of cracks.
double highest_lift(const Surface& surface, const Point& normal);

/// Appends the curves on the plane dot(normal, p) = offset. The surface is not plain, and `slots`
/// include all of its triangles that cross the plane at any lift.
void add_outline(const Surface& surface, std::span<const Slot> slots, const Point& normal,
                 double offset, Curves& curves);

}  // namespace gts_bbox
