#include "bvh/query/primitive_pair.hpp"

#include "geometry/intersect.hpp"

namespace gts_bbox {

bool intersects(const Placed& a, const Placed& b) {
    if (a.shape > b.shape) return intersects(b, a);
    if (!overlaps(bounds_of(a.corners), bounds_of(b.corners))) return false;
    if (b.shape == Shape::box)
        return a.shape == Shape::box || intersects(a.corners, bounds_of(b.corners));
    if (a.shape == Shape::point) return intersects(b.corners, a.corners[0]);
    if (a.shape == Shape::segment)
        return intersects(b.corners, Segment{a.corners[0], a.corners[1]});
    return intersects(a.corners, b.corners);
}

}  // namespace gts_bbox
