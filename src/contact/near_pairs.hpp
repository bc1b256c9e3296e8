// The pairs of primitives that are near each other, in two posed trees.
#pragma once

#include "bvh/posed.hpp"

namespace gts_bbox {

struct NearPairs {
    double limit = 0;
    /// The visitor may stop at any pair that is near enough. Pairs then come in the same order on
    /// every CPU, and near ties are settled in doubles.
    bool has_tolerance = false;
};

/// As `Kernels::visit_pairs`, for the exact test, and passing over copies.
void visit_near_pairs(const Posed& first, const Posed& second, NearPairs search,
                      Kernels::PairVisitor visit);

}  // namespace gts_bbox
