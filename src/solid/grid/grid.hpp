// Queries on a regular grid. Each cell gets the bits of the query for its point or its box.
#pragma once

#include "solid/grid/axes.hpp"
#include "solid/signed_distance.hpp"
#include "solid/surface/surface.hpp"

namespace gts_bbox {

void contains_grid(const Solid& solid, const Grid& grid, const Execution& execution,
                   std::uint8_t* inside);

/// What gives a distance its sign. One of the two is null.
struct Signs {
    const NormalSign* normals;
    const Surface* surface;
};

/// `Real` is double or float.
template <class Real>
void signed_distance_grid(Signs signs, const Grid& grid, double max_distance,
                          const Execution& execution, Real* distances);

/// Marks each cell whose box meets a primitive. The box reaches half the spacing from its point.
void overlap_grid(const Bvh& bvh, const Grid& grid, const Execution& execution,
                  std::uint8_t* marks);

}  // namespace gts_bbox
