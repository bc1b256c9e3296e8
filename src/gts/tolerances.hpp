// The tolerances of the classic API; geometry/tolerances.hpp explains the kinds.
#pragma once

#include "geometry/tolerances.hpp"

namespace gts_bbox {

namespace derived {

/// No product of three differences of larger coordinates loses a bit to underflow.
inline constexpr double least_moderate_coordinate = 0x1p-300;
/// Of libgts's gap between a box and a triangle, relative to the product of the lengths in it.
inline constexpr double classic_gap_error = 2048 * epsilon;
/// Of a factor that libgts rounds to a float: relative to it, and where it underflows.
inline constexpr double classic_float_error = 2 * double{float_epsilon};
inline constexpr double classic_float_underflow = 0x1p-148;
/// Of a box's side as libgts rebuilds it from the centre, relative to the magnitudes of both sides.
inline constexpr double classic_side_error = 8 * epsilon;

}  // namespace derived

namespace measured {

/// How far libgts's distances may fall short of ours, relative to the largest coordinate. The most
/// that has been seen is 2.8 epsilon.
inline constexpr double classic_shortfall = 1024 * epsilon;

}  // namespace measured
}  // namespace gts_bbox
