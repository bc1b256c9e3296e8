// Rays against a BVH of triangles. Among hits at equal t the lowest id comes first.
#pragma once

#include "bvh/nearest.hpp"
#include "geometry/ray.hpp"

namespace gts_bbox {

struct FirstHit {
    Match match;
    Point barycentric{};
};

FirstHit first_hit(const Bvh& bvh, const Ray& ray);

bool hits_any(const Bvh& bvh, const Ray& ray);

/// Replaces `found` by all hits in order of t. Hits on edges and corners at the same t are one
/// crossing, which the lowest id among them stands for.
void all_hits(const Bvh& bvh, const Ray& ray, std::vector<Match>& found);

}  // namespace gts_bbox
