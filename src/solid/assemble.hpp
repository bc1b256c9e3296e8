// Working out a solid: stitching, joining, shells, bodies and nesting, and then the layers.
#pragma once

#include "solid/repair/skin.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

/// The skin is that of this BVH, under that rule.
SolidData assemble_solid(const Bvh& bvh, const Skin& skin, Rule rule);

}  // namespace gts_bbox
