// The first contact of two surfaces along a motion, by conservative advancement (Mirtich,
// "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996) of each pair of subtrees by
// itself. A pair is advanced only as far as a plane is sure to stay between the two, and the
// earliest pair always comes next.
#pragma once

#include "contact/motion.hpp"
#include "contact/part.hpp"

namespace gts_bbox {

struct Advancement {
    double margin;
    double tolerance;  ///< at least `finest_advancement`
    double earliest;
    double latest;
};

double finest_advancement(const Posed& fixed, const Bvh& moving, const Motion& motion);

/// Its time is no later than the first moment at which the two are within the margin, and its
/// points are no farther apart than the margin and the tolerance. Neither tree is empty.
Contact advance(const Posed& fixed, const Bvh& moving, const Motion& motion, Advancement search);

}  // namespace gts_bbox
