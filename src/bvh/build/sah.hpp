// Arranging primitives by the surface area heuristic.
#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// A tree, not yet fitted, over `count` primitives inside `bounds`. `elements` lists the vertices
/// of each; if null, they are consecutive. The time is O(n log n) for any input.
Bvh arrange_by_area(Shape shape, std::size_t count, const Coordinates& vertices,
                    const std::uint32_t* elements, const Box3& bounds);

}  // namespace gts_bbox
