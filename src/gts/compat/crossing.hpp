// Whether a segment crosses a triangle, as libgts's inside test and its search for
// self-intersections decide it. Its signs are exact, and it breaks ties by the points' addresses.
#pragma once

#include <optional>

#include "gts/compat/libgts.hpp"

namespace gts_bbox {

/// The answer if it is plain from the coordinates, whatever the tie rule and the rounding.
std::optional<bool> plainly_crosses(const Segment& segment, const Triangle& triangle);

/// The answer by libgts's own signs.
bool crosses(const Libgts& gts, GtsPoint* from, GtsPoint* to, const GtsTriangle* triangle);

/// Whether an edge of `piercing` that shares no vertex with `pierced` crosses it.
bool pierces(const Libgts& gts, const GtsTriangle* piercing, const GtsTriangle* pierced);

}  // namespace gts_bbox
