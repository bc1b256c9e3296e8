// What the boundary of a surface adds to its winding number. That number is the signed crossings of
// a ray, plus the solid angle that the boundary spans with the point opposite the ray, over 4 pi
// (Martens, Trettner and Bessmeltsev, "The Antipodal Method", 2026).
//
// A stretch of the boundary that the ray misses adds what its chord adds, to within the solid angle
// of the lid between the two. So a tree of chords gives certain bounds in a few steps.
#pragma once

#include <optional>
#include <vector>

#include "bvh/kernels.hpp"
#include "geometry/predicates.hpp"

namespace gts_bbox {

/// The corners of a closed path.
using Loop = std::vector<Point>;

/// `edges` enter each point as often as they leave it. The loops do not depend on their order.
std::vector<Loop> loops_of(std::vector<Segment> edges);

/// A stretch of one loop, or some whole loops. Lengths and areas are in its rim's scale.
struct Stretch {
    Box3 box;
    Segment chord;  ///< of no length, for whole loops
    double lid_area;
    double length;
    double scale;
    std::uint32_t first_lanes;
    std::uint32_t end_lanes;
    std::uint32_t second_half;  ///< the first half comes next; 0 if there are none
    std::uint32_t loop_count;
};

/// The boundaries of any number of surfaces. Each is known by its first stretch.
struct Rims {
    using Rim = std::uint32_t;

    /// Beyond this many edges, summing over them takes longer than a `FarField`.
    static constexpr std::size_t most_edges_to_sum = 1024;

    /// There is at least one loop.
    Rim add(std::span<const Loop> loops);

    [[nodiscard]] bool is_short(Rim rim) const {
        return stretches[rim].end_lanes - stretches[rim].first_lanes <= most_edges_to_sum / 2;
    }

    /// What it adds for that ray, to rounding.
    [[nodiscard]] double share(Rim rim, const AxisRay& ray) const;

    /// The same for the ray up the z axis, once a matrix that keeps that axis has reshaped space.
    [[nodiscard]] double share(Rim rim, const Point& p, const Pose& shape) const;

    /// Bounds what it adds for all rays up the z axis from `origins`, which lie on one such line.
    /// Each stretch may err by `tolerance`. Nothing if that takes too many.
    [[nodiscard]] std::optional<Estimate> estimate(Rim rim, const Box3& origins,
                                                   double tolerance) const;

    Buffer<Stretch> stretches;
    Buffer<EdgeLanes> lanes;
};

}  // namespace gts_bbox
