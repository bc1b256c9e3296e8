// Whether two parts meet, and how far apart they are.
#pragma once

#include "contact/part.hpp"

namespace gts_bbox {

struct CollisionSearch {
    double margin = 0;
    bool are_solid = false;  ///< one that lies inside the other counts
};

/// Whether any two primitives intersect, or are no farther apart than the margin.
bool collide(const Part& first, const Part& second, CollisionSearch search);

/// For parts whose surfaces do not meet: a vertex of one that is inside the other.
std::optional<Point> held_vertex(const Part& first, const Part& second);

struct ClearanceSearch {
    double max_distance = no_limit;
    double tolerance = 0;    ///< by which the pair may be farther apart than the nearest
    bool needs_pair = true;  ///< or else only the distance is set
    bool are_solid = false;
};

/// The nearest pair, whose distance is 0 only if the two meet. Ties go to the lowest id in `first`,
/// and then in `second`.
Contact clearance(const Part& first, const Part& second, ClearanceSearch search);

}  // namespace gts_bbox
