#pragma once

#include "bvh/solid/solid.hpp"

namespace gts_bbox {

/// What makes a distance negative: being inside the solid, or behind the nearest feature.
enum class SignRule { solid, normal };

/// `nearest` is the match for `p`, which need not be found.
Side side_of(const Solid& solid, SignRule rule, const Point& p, const Match& nearest);

inline double with_sign(double distance, Side side) {
    if (side == Side::surface) return 0;
    // A distance that rounds to 0 must still carry its sign.
    const double magnitude = max(distance, std::numeric_limits<double>::min());
    return side == Side::inside ? -magnitude : magnitude;
}

}  // namespace gts_bbox
