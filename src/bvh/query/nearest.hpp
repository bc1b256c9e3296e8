// The primitives nearest to a point. Among equal distances the lowest id comes first.
#pragma once

#include <vector>

#include "bvh/kernels.hpp"

namespace gts_bbox {

/// The search's hint only speeds it up: pass the slot found for a point nearby.
Match closest(const Bvh& bvh, const NearSearch& search, Id skipped = no_id);

/// Has one result for each query. It is fastest for many, of which each is near the one before.
void closest_to_each(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found);

/// Fills `found` with the nearest, nearest first, and pads it with `Match::none()`.
void k_nearest(const Bvh& bvh, const NearSearch& search, Id skipped, std::span<Match> found);

/// Appends all within the limit, nearest first.
void all_within(const Bvh& bvh, const NearSearch& search, Id skipped,
                std::vector<ListEntry>& found);

/// The point of one primitive that is nearest to another point.
struct Foot {
    double distance;  ///< bit for bit what the searches report
    Point point;
    Point barycentric;  ///< the weights of the corners; zeros for a box
};

Foot foot_on(const Bvh& bvh, Slot slot, const Point& p);

/// Calls `visit(i, foot)` for each query that found a match.
void for_each_foot(const Bvh& bvh, std::span<const ClosestQuery> queries, const Match* found,
                   FunctionRef<void(std::size_t i, const Foot& foot)> visit);

}  // namespace gts_bbox
