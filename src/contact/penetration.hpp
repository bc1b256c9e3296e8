// The depth of a clash: the greatest sum of a point's distances to the two surfaces, over all
// points that are in both. The points of a sheet, a segment or a cloud are in it at distance 0.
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

struct DepthQuery {
    double tolerance;
    Insides insides;  ///< a part whose inside does not count is a sheet
    /// The search stops once it is known on which side of this the depth lies.
    std::optional<double> threshold{};
};

/// For parts that collide. There may be no point if the depth is within the tolerance of 0.
Penetration find_depth(const Part& first, const Part& second, const DepthQuery& query);

/// A tolerance of 0 is the default. Throws `TooFine`.
Penetration penetration(const Part& first, const Part& second, double tolerance);

}  // namespace gts_bbox
