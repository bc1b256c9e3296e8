// Rays against a BVH of triangles. Among hits at equal t the lowest id comes first.
#pragma once

#include <span>
#include <vector>

#include "bvh/match.hpp"
#include "geometry/ray.hpp"

namespace gts_bbox {

/// Rays, and the triangles that they pass through unseen.
struct RayBatch {
    std::span<const Ray> rays;
    const Id* skipped;  ///< `skips_per_ray` for each
    std::size_t skips_per_ray;
    int culled_facing;  ///< 0 if none

    [[nodiscard]] bool skips(std::size_t ray, Id id) const {
        return Skipped{{skipped + ray * skips_per_ray, skips_per_ray}}.has(id);
    }
};

struct FirstHit {
    Match match;
    RayHit hit;  ///< if one is found
};

/// These two are fastest for many rays at once, and have one result for each.
void first_hits(const Bvh& bvh, const RayBatch& batch, FirstHit* hits);
void any_hits(const Bvh& bvh, const RayBatch& batch, bool* are_hit);

/// Appends all hits of the batch's only ray, in order of t. Hits on edges and corners at the same t
/// are one crossing, which the lowest id among them stands for; or several, if several sheets of
/// the surface are crossed the same way there.
void all_hits(const Bvh& bvh, const RayBatch& batch, std::vector<ListEntry>& found);

}  // namespace gts_bbox
