// How far the surface of one mesh is from another BVH, on average.
#pragma once

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

struct DistanceStats {
    double min, max, mean, rms, stddev, area;
    std::uint64_t samples;
};

/// As a double, because a tiny spacing can ask for more than any integer holds.
double sample_count(const Bvh& from, double spacing);

/// Cuts each triangle of `from` into cells that are no longer or wider than `spacing`, and weighs
/// the distance from the centroid of each by its area. The sums do not depend on the thread count.
/// If `from` has no area, only `area` and `samples` mean anything.
DistanceStats distance_stats(const Bvh& from, const Bvh& to, double spacing,
                             const Execution& execution);

}  // namespace gts_bbox
