#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// Appends the precise boxes of a node's children, and their oriented ones if the shape has them.
/// Returns the node's own box. It takes a time in proportion to the primitives under the node.
Box3 add_precise_bounds(Bvh& bvh, const Node& node);

}  // namespace gts_bbox
