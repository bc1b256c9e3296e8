// Lids for the openings of a mesh. They count in the solid, but are not among its faces.
#pragma once

#include "solid/repair/adjacency.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

/// Closes each opening that other parts cover: their faces lie across it, or it is sunk into them.
void close_covered_openings(const Bvh& bvh, Adjacency& adjacency);

/// Closes each opening that has the inside of `solid` on one side only. That is the solid of this
/// adjacency.
void close_bounding_openings(const Solid& solid, Adjacency& adjacency);

}  // namespace gts_bbox
