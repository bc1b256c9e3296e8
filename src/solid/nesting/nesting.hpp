// Step 5, nesting. A body within another is one level deeper if the two face opposite ways, and on
// the same level if they face alike. A body that lies within nothing is solid, whichever way it
// faces; so reversing the whole mesh changes no level.
#pragma once

#include "solid/repair/bodies.hpp"

namespace gts_bbox {

/// Sets the level of each body, and drops those that are only the back of another.
void nest(const Patches& patches, Bodies& bodies, Findings& findings);

}  // namespace gts_bbox
