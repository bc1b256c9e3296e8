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
    std::optional<Point>
        point;  ///< in both solids, where the sum is `lower`; none if they are apart
};

/// The finest tolerance that rounding leaves room for.
double finest_depth_tolerance(const Posed& first, const Posed& second);

/// How far their own boxes overlap, which the depth cannot exceed. It takes no search.
double depth_of_boxes(const Posed& first, const Posed& second);

/// With a `threshold`, it stops once it is known on which side of that the depth lies.
Penetration penetration(const PosedSolid& first, const PosedSolid& second, double tolerance,
                        std::optional<double> threshold = {});

}  // namespace gts_bbox
