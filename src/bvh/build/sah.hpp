// Arranging primitives by the surface area heuristic.
#pragma once

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// A tree, not yet fitted, over at least one primitive inside `bounds`. The time is O(n log n) for
/// any input.
Bvh arrange_by_area(const Primitives& primitives, const Box3& bounds, const Execution& execution,
                    std::size_t leaf_size = packet_width);

}  // namespace gts_bbox
