// The tolerances of a scene; geometry/tolerances.hpp explains the kinds. All of them only widen the
// choice of parts, which are then asked by themselves.
#pragma once

#include "bvh/tolerances.hpp"
#include "contact/tolerances.hpp"

namespace gts_bbox::derived {

/// It takes the distance to a part's box below any distance that is computed to the part.
inline constexpr double box_distance_shrink = 1 - 512 * epsilon;
/// A smaller component of a ray, beside its longest, is raised to this. That bends the ray by far
/// less than the room that the boxes have for rounding.
inline constexpr double least_scene_component = 0x1p-600;

}  // namespace gts_bbox::derived
