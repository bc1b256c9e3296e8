#pragma once

#include "geometry/vec.hpp"

namespace gts_bbox {

struct Plane {
    Point origin;
    Point normal;  ///< of length 1

    [[nodiscard]] double height_of(const Point& p) const { return dot(normal, p - origin); }
};

}  // namespace gts_bbox
