// The overlapping pairs of primitives of two BVHs, or of one. Touching counts.
#pragma once

#include <vector>

#include "bvh/kernels.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

using IdPair = std::array<Id, 2>;

/// The slots of the pairs that overlap, or that are within the search's limit, in several lots and
/// in no order. Within one BVH and without a limit, the exact test is for triangles, and leaves out
/// mere neighbours.
std::vector<std::vector<IdPair>> meeting_slots(const PairSearch& search,
                                               const Execution& execution);

/// Their ids. Within one BVH the lower comes first.
std::vector<std::vector<IdPair>> meeting_pairs(const PairSearch& search,
                                               const Execution& execution);

/// Appends the points of a cloud that are within `radius` of `p`, from `lowest_id` on and by id.
void points_within(const Bvh& cloud, const Point& p, double radius, Id lowest_id,
                   std::vector<ListEntry>& found);

}  // namespace gts_bbox
