#pragma once

#include "solid/solid.hpp"

namespace gts_bbox {

/// Checks that the arrays of a solid fit each other and the given tree. Returns what is wrong, or
/// null.
const char* first_fault_in(const SolidData& solid, const Bvh& given);

}  // namespace gts_bbox
