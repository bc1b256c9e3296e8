// Rays against a BVH of triangles. Among hits at equal t the lowest id comes first.
#pragma once

#include <span>
#include <vector>

#include "bvh/kernels.hpp"

namespace gts_bbox {

struct FirstHit {
    Match match;
    RayHit hit;  ///< if one is found
};

/// These two have a result for each ray. With a `tree` the rays take turns, which pays for many.
void first_hits(const Bvh& bvh, const RayTree* tree, const RayBatch& batch, FirstHit* hits);
void any_hits(const Bvh& bvh, const RayTree* tree, const RayBatch& batch, bool* are_hit);

/// Appends all hits of the batch's only ray, in order of t. Hits on edges and corners at the same t
/// are one crossing, which the lowest id among them stands for; or several, if several sheets of
/// the surface are crossed the same way there.
void all_hits(const Bvh& bvh, const RayBatch& batch, std::vector<ListEntry>& found);

}  // namespace gts_bbox
