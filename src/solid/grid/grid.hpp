// Queries on a regular grid. Each cell gets the bits of the query for its point or its box.
#pragma once

#include "solid/grid/axes.hpp"
#include "solid/signed_distance.hpp"

namespace gts_bbox {

void contains_grid(const Solid& solid, const Grid& grid, const Execution& execution,
                   std::uint8_t* inside);

/// The signs are those of `normals`, if there are any, which are of that solid. `Real` is double or
/// float.
template <class Real>
void signed_distance_grid(const Solid& solid, const NormalSign* normals, const Grid& grid,
                          double max_distance, const Execution& execution, Real* distances);

/// Marks each cell whose box meets a primitive. The box reaches half the spacing from its point.
void overlap_grid(const Bvh& bvh, const Grid& grid, const Execution& execution,
                  std::uint8_t* marks);

}  // namespace gts_bbox
