// Rays against a BVH of triangles. Among hits at equal t the lowest id comes first.
#pragma once

#include <span>
#include <vector>

#include "bvh/match.hpp"
#include "geometry/ray.hpp"

namespace gts_bbox {

struct FirstHit {
    Match match;
    Point barycentric{};
};

/// These two are fastest for many rays at once, and have one result for each.
void first_hits(const Bvh& bvh, std::span<const Ray> rays, std::span<FirstHit> hits);
void any_hits(const Bvh& bvh, std::span<const Ray> rays, std::span<bool> are_hit);

/// Replaces `found` by all hits in order of t. Hits on edges and corners at the same t are one
/// crossing, which the lowest id among them stands for.
void all_hits(const Bvh& bvh, const Ray& ray, std::vector<Match>& found);

}  // namespace gts_bbox
