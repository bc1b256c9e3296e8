// The primitives nearest to a point. Among equal distances the lowest id comes first.
#pragma once

#include <limits>
#include <vector>

#include "bvh/bvh.hpp"

namespace gts_bbox {

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

/// A primitive, at a distance or a ray parameter.
struct Match {
    double value = no_limit;
    Id id = padding_flag;
    Slot slot = no_slot;

    [[nodiscard]] bool is_found() const { return slot != no_slot; }
    bool operator<(const Match& other) const {
        return value < other.value || (value == other.value && id < other.id);
    }
};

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
