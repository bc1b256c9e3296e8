// Exact intersection tests. All shapes are closed sets, so touching counts, and a triangle may be
// degenerate: it then stands for the segment or point that it covers.
#pragma once

#include "geometry/box.hpp"

namespace gts_bbox {

/// Whether it has no area at all.
bool is_degenerate(const Triangle& t);

bool intersects(const Triangle& triangle, const Point& point);
bool intersects(const Triangle& triangle, const Segment& segment);
bool intersects(const Triangle& triangle, const Box3& box);
bool intersects(const Triangle& a, const Triangle& b);

/// Whether their shadows along `axis` are apart, which proves that they are.
bool are_apart_along(std::size_t axis, const Triangle& triangle, const Segment& segment);

/// Whether two triangles of one mesh meet anywhere but in the corners, and the edge, they share.
/// Corners are shared if their coordinates are equal. A duplicate triangle does intersect.
bool intersects_beyond_shared(const Triangle& a, const Triangle& b);

/// What the ray does at a triangle: 1 if it leaves through its front, -1 if it enters, 0 if it
/// misses. The origin counts as moved across the ray by (e, e^2) for a vanishing e, so the ray
/// meets no edge or vertex and the triangles of a closed mesh always agree.
int crossing(const Triangle& triangle, const AxisRay& ray);

/// The same for the whole line of the ray.
int line_crossing(const Triangle& triangle, const AxisRay& ray);

/// `orientation_along` the ray's axis of a, b and that moved origin. It is 0 only if the edge is
/// parallel to the ray.
int side_of_edge(const Point& a, const Point& b, const AxisRay& ray);

}  // namespace gts_bbox
