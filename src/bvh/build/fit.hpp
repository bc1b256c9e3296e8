// The second step of a build, and the whole of a refit: bounding the primitives where they are.
#pragma once

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// Copies the geometry in and computes the float bounds, which makes the tree right. It allocates
/// nothing. `slot_vertices` lists the corners of each slot; if null, those of id i are the next
/// `corner_count` vertices from i * `corner_count`. `bounds` encloses every vertex in use.
void fit(Bvh& bvh, const Coordinates& vertices, const std::uint32_t* slot_vertices,
         const Box3& bounds, const Execution& execution);

/// Follows `fit`, and makes the tree fast where floats and axis-aligned boxes do not. It settles
/// each node's kind, and the tree's crowding. If it throws, the tree is still right.
void refine(Bvh& bvh);

}  // namespace gts_bbox
