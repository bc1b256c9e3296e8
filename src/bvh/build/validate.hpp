#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// Checks all that the traversals rely on, in O(n log n) time and without allocating. Returns what
/// is wrong, or null.
const char* first_fault_in(const Bvh& bvh);

}  // namespace gts_bbox
