// Ordering a batch so that consecutive queries are close: they then reuse the same cached nodes,
// and each answer is a good first guess for the next.
#pragma once

#include <cstdint>

#include "geometry/vec.hpp"
#include "runtime/buffer.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// A permutation of rows that follows a Z-order curve within each block of rows.
class SpatialOrder {
public:
    /// A position may be NaN or out of range; that row then goes anywhere.
    SpatialOrder(std::size_t count, FunctionRef<Point(std::size_t row)> position,
                 const Execution& execution);

    /// The row to handle in that turn.
    std::size_t operator[](std::size_t turn) const { return rows_[turn]; }

private:
    Buffer<std::uint64_t> rows_;
};

}  // namespace gts_bbox
