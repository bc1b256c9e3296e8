// The first contact along a motion, by conservative advancement (Mirtich, "Impulse-based Dynamic
// Simulation of Rigid Body Systems", 1996) of each pair of subtrees by itself. A pair is advanced
// only as far as a plane is sure to stay between the two, and the earliest pair always comes next.
#pragma once

#include "contact/motion.hpp"
#include "contact/posed.hpp"

namespace gts_bbox {

struct Sweep {
    double t = no_limit;  ///< no later than the first moment at which the two are within the margin
    Slot first = no_slot;
    Slot second = no_slot;
    NearestPoints points{};  ///< no farther apart than the margin and the tolerance
};

struct SweepSearch {
    double margin;
    double tolerance;
    double latest = 1;
};

/// The finest tolerance that rounding leaves room for.
double finest_sweep_tolerance(double fixed_magnitude, const Bvh& moving, const Motion& motion);

Sweep sweep(const Posed& fixed, const Bvh& moving, const Motion& motion, SweepSearch search);

}  // namespace gts_bbox
