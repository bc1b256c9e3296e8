#pragma once

#include "curves/curves.hpp"
#include "runtime/parallel.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

/// The curves along which two surfaces cross, in the coordinates of the first. A null pose leaves
/// the second where it is. It counts as shifted by (e, e^2, e^3) for a vanishing e, so that no two
/// faces merely touch (Edelsbrunner and Muecke, "Simulation of Simplicity", 1990).
Curves intersection(const Solid& first, const Solid& second, const Pose* pose,
                    const Execution& execution);

}  // namespace gts_bbox
