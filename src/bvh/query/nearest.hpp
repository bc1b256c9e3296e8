// The primitives nearest to a point. Among equal distances the lowest id comes first.
#pragma once

#include <vector>

#include "bvh/match.hpp"

namespace gts_bbox {

/// `hint` only speeds the search up: pass the slot found for a point nearby.
Match closest(const Bvh& bvh, const Point& p, double max_distance, Slot hint = no_slot);

/// Replaces `found` by the nearest `count` within `max_distance`, nearest first.
void k_nearest(const Bvh& bvh, const Point& p, std::size_t count, double max_distance,
               std::vector<Match>& found);

/// The point of one primitive that is nearest to another point.
struct Foot {
    double distance;  ///< bit for bit what the searches report
    Point point;
    Point barycentric;  ///< the weights of the corners; zeros for a box
};

Foot foot_on(const Bvh& bvh, Slot slot, const Point& p);

}  // namespace gts_bbox
