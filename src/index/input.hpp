// The geometry that a caller hands over, checked. Bad input fails the call, and names the row.
#pragma once

#include "index/arguments.hpp"

namespace gts_bbox {

const char* plural(Shape shape);

/// What the rows of coordinates are called.
const char* rows_name(Shape shape);

/// Vertices, points or boxes, all in range.
PointRows checked_coordinates(Shape shape, const GtsBBArray* coordinates);

struct Input {
    /// `elements` is null if the corners are consecutive.
    Input(Shape shape, const GtsBBArray* coordinates, const GtsBBArray* elements);

    PointRows rows;
    std::size_t count;              ///< primitives
    Buffer<std::uint32_t> indices;  ///< empty if the corners are consecutive
};

}  // namespace gts_bbox
