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
    /// The rows as they come.
    SpatialOrder() = default;

    /// A position may be NaN or out of range; that row then goes anywhere.
    SpatialOrder(std::size_t count, FunctionRef<Point(std::size_t row)> position,
                 const Execution& execution) {
        if (count >= fewest_rows_to_sort) sort(count, position, execution);
    }

    /// The row to handle in that turn.
    std::size_t operator[](std::size_t turn) const {
        return rows_.size() == 0 ? turn : rows_[turn];
    }

private:
    /// Smaller batches are too sparse to gain from sorting.
    static constexpr std::size_t fewest_rows_to_sort = 256;

    void sort(std::size_t count, FunctionRef<Point(std::size_t)> position,
              const Execution& execution);

    Buffer<std::uint64_t> rows_;  ///< empty if the batch is too small to sort
};

}  // namespace gts_bbox
