// libgts's nearest-object rule: find the leaves that may hold the nearest object, in a set order,
// and let the callback choose among them.
#pragma once

#include <limits>

#include "gts/compat/coordinates.hpp"
#include "runtime/small_vector.hpp"

namespace gts_bbox {

using Candidates = SmallVector<GtsBBox*, 256>;

/// libgts enters the child with the smaller lower bound first, and the right one on a tie.
inline bool is_left_entered_first(double left_lower, double right_lower) {
    return left_lower < right_lower;
}

/// Appends the candidates in libgts's order, reading the nodes as they are now.
void walk_candidates(const GNode* tree, const Point& p, Candidates& candidates);

struct Winner {
    double distance = std::numeric_limits<double>::max();
    GtsBBox* box = nullptr;
};

/// Calls `distance` on each candidate in turn. The first of least magnitude wins.
Winner choose_among(const Candidates& candidates, GtsPoint* p, GtsBBoxDistFunc distance);

}  // namespace gts_bbox
