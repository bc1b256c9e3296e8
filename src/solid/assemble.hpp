// Working out a solid: stitching, joining, shells, bodies and nesting, and then the layers.
#pragma once

#include "solid/repair/adjacency.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

/// The adjacency is that of this BVH, under that rule.
SolidData assemble_solid(const Bvh& bvh, const Adjacency& adjacency, Rule rule);

}  // namespace gts_bbox
