// The lengths that the tolerances between two parts are relative to.
#pragma once

#include "bvh/posed.hpp"
#include "contact/tolerances.hpp"

namespace gts_bbox {

/// The middle side of its own box, which is the width of a pipe or a plate. It is the length of a
/// straight line, and infinite for a point.
inline double width_of(const Posed& part) {
    if (part.empty()) return no_limit;
    Point sides = part.bvh().bounds.high - part.bvh().bounds.low;
    for (std::size_t k = 0; k < 3 && part.pose() != nullptr; ++k)
        sides[k] *= norm(part.pose()->turn(Pose::identity().rows[k]));
    std::ranges::sort(sides);
    if (sides[2] == 0) return no_limit;
    return sides[1] > 0 ? sides[1] : sides[2];
}

/// That share of the narrower part, but no less than `finest`.
inline double default_tolerance(double share, const Posed& first, const Posed& second,
                                double finest) {
    const double width = min(width_of(first), width_of(second));
    return width < no_limit ? max(share * width, finest) : finest;
}

/// What rounding can do to a sum of distances to the two.
inline double slack_between(const Posed& first, const Posed& second) {
    return measured::depth_error * (first.magnitude() + second.magnitude()) + derived::least_length;
}

/// An overlap that is no deeper counts as touching.
inline double finest_depth(const Posed& first, const Posed& second) {
    return 128 * slack_between(first, second);
}

/// The caller's for a depth, or the default if that is 0. Throws `TooFine`.
inline double depth_tolerance(double given, const Posed& first, const Posed& second) {
    const double finest = finest_depth(first, second);
    if (given == 0) return default_tolerance(chosen::depth_tolerance, first, second, finest);
    require_room_for(given, finest);
    return min(given, max_coordinate);
}

}  // namespace gts_bbox
