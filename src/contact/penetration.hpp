// The depth of a clash: the greatest sum of a point's distances to the two surfaces, over all
// points that are in both solids.
//
// Branch and bound over convex cells. The sum at any point in both is a lower bound. The distances
// to two fixed triangles are convex, so over a cell their sum is greatest at a corner, and that is
// an upper bound. Cells are cut along the faces in them, and then where the nearest face changes.
// So the bounds meet after a few cuts for each face, however flush the faces and however fine the
// tolerance.
#pragma once

#include "contact/collision.hpp"

namespace gts_bbox {

struct Penetration {
    double lower = 0;
    double upper = 0;
    /// In both solids, where the sum is `lower`; none if they are apart.
    std::optional<Point> point;
};

/// Both parts have an inside. Throws `TooFine`.
Penetration penetration(const Part& first, const Part& second, double tolerance);

/// A depth that exceeds the threshold by less than a hundredth, or by rounding, may go either way.
bool is_deeper_than(const Part& first, const Part& second, double threshold);

}  // namespace gts_bbox
