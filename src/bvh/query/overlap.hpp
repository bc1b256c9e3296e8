// What meets a box. Touching counts.
#pragma once

#include <vector>

#include "bvh/kernels.hpp"

namespace gts_bbox {

/// Appends the primitives that overlap `box`, in order of id. It may have infinite sides.
void overlapping(const Bvh& bvh, const Box3& box, OverlapTest test, Skipped skipped,
                 std::vector<ListEntry>& found);

}  // namespace gts_bbox
