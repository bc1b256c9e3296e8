// The tolerances of curves; geometry/tolerances.hpp explains the kinds.
#pragma once

#include "geometry/tolerances.hpp"

namespace gts_bbox {

namespace derived {

/// Of a point's height along a normal, relative to the sum of its terms' magnitudes.
inline constexpr double height_error = 8 * epsilon;

}  // namespace derived

namespace measured {

/// Of a corner of a piece of a face, relative to the largest coordinate.
inline constexpr double piece_error = 512 * epsilon;

}  // namespace measured

namespace chosen {

/// Two ends of curves become one point if they are within so many widths of a crack.
inline constexpr double widest_gap_in_cracks = 16;

}  // namespace chosen
}  // namespace gts_bbox
