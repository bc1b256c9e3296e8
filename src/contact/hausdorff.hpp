// The greatest distance from any point of one mesh to another BVH.
#pragma once

#include "bvh/query/nearest.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

struct HausdorffBounds {
    double lower;
    double upper;
    Point witness;  ///< a point of `from` that is at least `lower` away
    Id from_id;
    Id to_id;
};

/// Bounds no more than `tolerance` apart, the same on any thread count. Neither BVH is empty, and
/// `from` holds triangles. Throws `TooFine`.
HausdorffBounds hausdorff(const Bvh& from, const Bvh& to, double tolerance,
                          const Execution& execution);

}  // namespace gts_bbox
