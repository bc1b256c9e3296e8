// Checking and converting the arguments of the index API. Each function fails the call, naming the
// argument, if that is bad.
#pragma once

#include <gts-bbox/index.h>

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// Rows of one point, or of a box's two. Their values are not checked.
struct PointRows {
    Coordinates points;
    std::size_t count;
};

PointRows point_rows(const GtsBBArray* array, const char* name);
PointRows box_rows(const GtsBBArray* array, const char* name);

/// Rows of `width` indices below `vertex_count`, one after another.
Buffer<std::uint32_t> read_indices(const GtsBBArray& array, std::size_t width,
                                   std::size_t vertex_count, const char* name);

void check_primitive_count(std::size_t count, const char* name);

/// Infinity passes.
void check_not_negative(double value, const char* name);
void check_positive(double value, const char* name);

Execution execution_from(const GtsBBOptions* options);

}  // namespace gts_bbox
