// The first moment along a motion at which two parts collide, or clash.
#pragma once

#include "contact/motion.hpp"
#include "contact/part.hpp"

namespace gts_bbox {

struct SweepSearch {
    double margin = 0;
    double tolerance = 0;  ///< 0 is the default
    Insides insides = Insides::none;
    std::optional<double> deeper_than{};  ///< in place of the margin
    double latest = 1;
    bool may_coarsen = false;  ///< a tolerance that is too fine is raised, and not refused
};

/// Its time is no later than the first moment at which the two are within the margin, or clash; and
/// at that time they are within the tolerance of doing so. Throws `TooFine`.
Contact sweep(const Part& fixed, const Model& moving, const Motion& motion, SweepSearch search);

}  // namespace gts_bbox
