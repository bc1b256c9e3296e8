// The way out of a clash.
#pragma once

#include "contact/part.hpp"

namespace gts_bbox {

/// A shift of `second` after which the two at most touch, as they do after no shorter one in its
/// direction. For convex parts it is the shortest of all, to within the tolerance, for which 0 is
/// the default. Neither holds boxes. Throws `TooFine`.
Point separation(const Part& first, const Part& second, double tolerance, Insides insides);

}  // namespace gts_bbox
