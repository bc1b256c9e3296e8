#pragma once

#include "solid/surface/surface.hpp"

namespace gts_bbox {

/// Checks that the arrays of a solid fit each other and the given tree. Returns what is wrong, or
/// null.
const char* first_fault_in(const SolidData& solid, const Bvh& given);
/// The same for its surface.
const char* first_fault_in(const SurfaceData& surface, const Bvh& given);

}  // namespace gts_bbox
