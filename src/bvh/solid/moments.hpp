#pragma once

#include "bvh/kernels.hpp"

namespace gts_bbox {

/// One for each node of a BVH of triangles. `weights` are by slot, or null if all are 1.
Buffer<Moments> moments_of(const Bvh& bvh, const std::int8_t* weights);

}  // namespace gts_bbox
