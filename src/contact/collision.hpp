// Whether two parts meet, and how far apart they are.
#pragma once

#include "contact/part.hpp"

namespace gts_bbox {

struct CollisionSearch {
    double margin = 0;
    Insides insides = Insides::none;
};

/// Whether any two primitives intersect, or are no farther apart than the margin; or one part
/// lies within the other.
bool collide(const Part& first, const Part& second, CollisionSearch search);

struct ClearanceSearch {
    double max_distance = no_limit;
    double tolerance = 0;    ///< by which the pair may be farther apart than the nearest
    bool needs_pair = true;  ///< or else only the distance is set
    Insides insides = Insides::none;
};

/// The nearest pair, whose distance is 0 only if the two meet. Ties go to the lowest id in `first`,
/// and then in `second`.
Contact clearance(const Part& first, const Part& second, ClearanceSearch search);

}  // namespace gts_bbox
