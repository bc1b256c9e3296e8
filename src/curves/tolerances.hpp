// The tolerances of curves; geometry/tolerances.hpp explains the kinds.
#pragma once

#include "geometry/tolerances.hpp"

namespace gts_bbox::derived {

/// Of a point's height along a normal, relative to the sum of its terms' magnitudes.
inline constexpr double height_error = 8 * epsilon;

}  // namespace gts_bbox::derived
