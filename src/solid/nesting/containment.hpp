// Whether one body lies within another.
//
// If no face of a closed body enters the interior of another, that interior is all inside it or all
// outside, and one symbolic point tells which. Both tests are exact, and touching is not entering.
// Otherwise the two cross, if only by rounding, and points beside the crossing are tried. One that
// is inside the one and outside the other is a proof; finding none is a judgement.
#pragma once

#include "solid/nesting/interior.hpp"

namespace gts_bbox {

enum class Containment { none, judged, proven };
Containment containment(const Interior& inner, const Interior& outer);

/// Whether their interiors have a point in common.
bool do_interiors_meet(const Interior& a, const Interior& b);

/// Calls its second argument with at least each of some bodies whose box meets the first.
using BodiesNear = FunctionRef<void(const Box3&, FunctionRef<void(const Interior&)>)>;
/// Whether no point of `inner` was found that is outside all of those.
bool seems_covered(const Interior& inner, BodiesNear bodies_near);

}  // namespace gts_bbox
