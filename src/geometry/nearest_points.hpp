// Where two shapes come nearest. A triangle may be degenerate, and so stand for a segment or a
// point.
#pragma once

#include "geometry/box.hpp"

namespace gts_bbox {

struct NearestPoints {
    double distance2;
    Point on_first;
    Point on_second;

    [[nodiscard]] NearestPoints swapped() const { return {distance2, on_second, on_first}; }
};

/// For shapes that do not intersect. Corners and edges give the same bits from every triangle that
/// shares them, so true ties are exact.
NearestPoints nearest_points(const Triangle& a, const Triangle& b);
NearestPoints nearest_points(const Triangle& triangle, const Box3& box);
NearestPoints nearest_points(const Box3& a, const Box3& b);

/// For shapes that do: a point that is on both, to rounding.
Point common_point(const Triangle& a, const Triangle& b);
Point common_point(const Triangle& triangle, const Box3& box);

}  // namespace gts_bbox
