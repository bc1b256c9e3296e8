// Whether two parts do more than touch.
#pragma once

#include "contact/penetration.hpp"

namespace gts_bbox {

/// With surfaces alone, a pair must meet, and its depth is then the usual one.
inline Insides insides_for_depth(Insides insides) {
    return insides == Insides::none ? Insides::outward : insides;
}

/// For parts that collide: whether one passes through a wall of the other and reaches farther than
/// `reach` beyond it on both sides, or the two are copies. Thin walls keep such a depth small.
bool clash_in_thin_walls(const Part& first, const Part& second, double reach);

/// By its depth, or in thin walls. A depth that exceeds the threshold by less than a hundredth, or
/// by rounding, may go either way.
bool is_deeper_than(const Part& first, const Part& second, double threshold, Insides insides);

}  // namespace gts_bbox
