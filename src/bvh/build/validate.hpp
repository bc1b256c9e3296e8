#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// Checks all that the traversals rely on, in O(n log n) time and without allocating. Returns what
/// is wrong, or null.
const char* first_fault_in(const Bvh& bvh);

/// The most nodes on any path from the root.
std::size_t depth_of(const Bvh& bvh);

}  // namespace gts_bbox
