#pragma once

#include "bvh/kernels.hpp"

namespace gts_bbox {

/// The far-field moments of a BVH of triangles, by node.
Buffer<Moments> moments_of(const Bvh& bvh);

}  // namespace gts_bbox
