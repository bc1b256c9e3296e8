// The geometry that a caller hands over, checked. Bad input fails the call, and names the row.
#pragma once

#include "index/arguments.hpp"

namespace gts_bbox {

const char* plural(Shape shape);

/// What the rows of coordinates are called.
const char* rows_name(Shape shape);

/// Vertices, points or boxes.
PointRows rows_of(Shape shape, const GtsBBArray* coordinates);

/// Checks the values, and returns the box around all rows.
Box3 checked_bounds(Shape shape, const PointRows& rows);

struct Input {
    /// `elements` is null if the corners are consecutive.
    Input(Shape shape, const GtsBBArray* coordinates, const GtsBBArray* elements);

    PointRows rows;
    Box3 bounds;
    std::size_t count;              ///< primitives
    Buffer<std::uint32_t> indices;  ///< empty if the corners are consecutive
};

}  // namespace gts_bbox
