// The tolerances of a mechanism; geometry/tolerances.hpp explains the kinds.
#pragma once

#include "geometry/tolerances.hpp"

namespace gts_bbox {

namespace derived {

/// What each link of a chain adds to the error of a vertex, relative to the largest length.
inline constexpr double link_error = 64 * epsilon;
/// As a share of a path. Times that are nearer may round to the same.
inline constexpr double shortest_span = 16 * epsilon;

}  // namespace derived

namespace tuned {

/// As a share of a path. Shorter spans are swept, and not just tested at their middles.
inline constexpr double shortest_sampled_span = 0x1p-6;

}  // namespace tuned
}  // namespace gts_bbox
