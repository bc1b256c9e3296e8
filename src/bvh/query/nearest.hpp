// The primitives nearest to a point. Among equal distances the lowest id comes first.
#pragma once

#include <vector>

#include "bvh/kernels.hpp"
#include "runtime/small_vector.hpp"

namespace gts_bbox {

/// The search's hint only speeds it up: pass the slot found for a point nearby.
Match closest(const Bvh& bvh, const NearSearch& search, Skipped skipped = {});

/// Has one result for each query. It is fastest for many, of which each is near the one before.
void closest_to_each(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found);

/// Finds the k nearest to one point after another. It is fastest if each is near the one before.
class NearestSearch {
public:
    NearestSearch(const Bvh& bvh, std::size_t k);

    /// Nearest first; fewer than k if the limit or the tree has no more. They last until the next
    /// call.
    std::span<const Match> find(const Point& p, double limit, Skipped skipped);

private:
    std::optional<std::size_t> gather(const Point& p, double height, double spread, double limit,
                                      Skipped skipped);
    std::size_t search(const NearSearch& search, Skipped skipped);

    const Bvh& bvh_;
    std::size_t k_;
    SmallVector<Match, Gathering::capacity> found_;
    Slot hint_ = no_slot;
    double usual_radius_ = 0;  ///< of the last few answers
    double usual_spread_ =
        0;           ///< the root of their squared radius, less the squared least distance
    int trust_ = 4;  ///< in guessing the radius, which rises and falls with its success
};

/// Lists all within the limit, nearest first.
void all_within(const Bvh& bvh, const NearSearch& search, Skipped skipped,
                std::vector<ListEntry>& found);

/// The point of one primitive that is nearest to another point.
struct Foot {
    double distance;  ///< bit for bit what the searches report
    Point point;
    Point barycentric;  ///< the weights of the corners; zeros for a box
};

Foot foot_on(Shape shape, const Triangle& corners, const Point& p);
inline Foot foot_on(const Bvh& bvh, Slot slot, const Point& p) {
    return foot_on(bvh.shape, bvh.triangle(slot), p);
}

/// Calls `visit(i, foot)` for each query that found a match.
using FootVisitor = FunctionRef<void(std::size_t i, const Foot& foot)>;
void for_each_foot(const Bvh& bvh, std::span<const ClosestQuery> queries, const Match* found,
                   FootVisitor visit);

}  // namespace gts_bbox
