#pragma once

#include "curves/curves.hpp"
#include "runtime/parallel.hpp"
#include "solid/surface/surface.hpp"

namespace gts_bbox {

/// The curves on the planes dot(normal, p) = offset, in order of plane. A vertex in a plane counts
/// as behind it. Seen from the front, the material is on a curve's left.
Curves section(const Surface& surface, const Point& normal, std::span<const double> offsets,
               const Execution& execution);

}  // namespace gts_bbox
