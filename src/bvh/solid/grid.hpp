// Inside tests and signed distances on a regular grid. Each cell gets the bits of the point query.
#pragma once

#include "bvh/solid/signed_distance.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// The rising coordinates of the cells on each axis. Cells are stored with z running fastest.
using GridAxes = std::array<std::span<const double>, 3>;

void contains_grid(const Solid& solid, const GridAxes& axes, const Execution& execution,
                   std::uint8_t* inside);

/// `Real` is double or float.
template <class Real>
void signed_distance_grid(const Solid& solid, SignRule rule, const GridAxes& axes,
                          double max_distance, const Execution& execution, Real* distances);

}  // namespace gts_bbox
