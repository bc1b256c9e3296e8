// Merging points that are near each other.
#pragma once

#include <span>

#include "runtime/parallel.hpp"
#include "topology/merge.hpp"

namespace gts_bbox {

/// For each point, the first of its cluster. Two points are in one cluster if they are no farther
/// apart than the lesser of their tolerances, or are linked by a chain of such points.
Buffer<Vertex> first_near_points(std::span<const Point> points,
                                 FunctionRef<double(std::size_t)> tolerance,
                                 const Execution& execution);

}  // namespace gts_bbox
