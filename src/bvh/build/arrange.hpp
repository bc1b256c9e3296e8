// The first step of a build: giving the tree its shape.
#pragma once

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// Fewer do not repay starting a thread for a build.
inline constexpr std::size_t primitives_per_thread = 4096;

/// Splits the positions [begin, end) in two, and returns where the second part begins. It may
/// reorder the primitives there. Several threads may split different ranges. Deep in the
/// tree it must halve: it then returns `halfway`.
using Split = FunctionRef<std::size_t(std::size_t begin, std::size_t end, bool must_halve)>;

/// Where a range is cut in half: on a packet boundary, if it has one.
constexpr std::size_t halfway(std::size_t begin, std::size_t end) {
    if (end - begin <= packet_width) return (begin + end) / 2;
    return begin + (end - begin + 2 * packet_width - 1) / (2 * packet_width) * packet_width;
}

/// A tree, not yet fitted, over at least one primitive. Its ids are positions in rising order.
Bvh arrange(Shape shape, std::size_t count, Split split, const Execution& execution,
            std::size_t leaf_size = packet_width);

}  // namespace gts_bbox
