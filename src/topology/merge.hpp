// Finding the points that are one vertex.
#pragma once

#include <cstdint>

#include "geometry/vec.hpp"
#include "runtime/buffer.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

using Vertex = std::uint32_t;

/// For each point, the first that has equal coordinates. 0 and -0 are equal.
Buffer<Vertex> first_equal_points(std::size_t count, FunctionRef<Point(std::size_t)> point);

}  // namespace gts_bbox
