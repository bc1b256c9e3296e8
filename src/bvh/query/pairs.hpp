// The overlapping pairs of primitives of two BVHs, or of one. Touching counts.
#pragma once

#include <vector>

#include "bvh/kernels.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

using IdPair = std::array<Id, 2>;

/// In several lots, and in no order. Within one BVH the lower id comes first, and the exact test,
/// which is then for triangles, leaves out mere neighbours.
std::vector<std::vector<IdPair>> overlapping_pairs(const PairSearch& search,
                                                   const Execution& execution);

}  // namespace gts_bbox
