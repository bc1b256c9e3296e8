#include "contact/primitive_pair.hpp"

#include "geometry/intersect.hpp"

namespace gts_bbox {

namespace {

NearestPoints nearest_points_apart(const Primitive& a, const Primitive& b) {
    if (a.shape == Shape::box && b.shape != Shape::box) return nearest_points_apart(b, a).swapped();
    if (b.shape != Shape::box) return nearest_points(a.corners, b.corners);
    if (a.shape == Shape::box || a.shape == Shape::point)
        return nearest_points(bounds_of(a.corners), bounds_of(b.corners));
    return nearest_points(a.corners, bounds_of(b.corners));
}

Point common_point(const Primitive& a, const Primitive& b) {
    if (a.shape > b.shape) return common_point(b, a);
    if (a.shape == Shape::box) return intersection(bounds_of(a.corners), bounds_of(b.corners)).low;
    return b.shape == Shape::box ? common_point(a.corners, bounds_of(b.corners))
                                 : common_point(a.corners, b.corners);
}

}  // namespace

double distance_between(const Primitive& a, const Primitive& b) {
    return max(sqrt(nearest_points_apart(a, b).distance2), std::numeric_limits<double>::min());
}

NearestPoints nearest_points(const Primitive& a, const Primitive& b) {
    if (!intersects(a, b)) return nearest_points_apart(a, b);
    const Point common = common_point(a, b);
    return {0, common, common};
}

std::array<Slot, 2> nearest_by_turns(const Posed& first, const Posed& second, Point p) {
    std::array<Slot, 2> slots{};
    for (std::size_t turn = 0; turn < 6; ++turn) {
        const Posed& tree = turn % 2 == 0 ? first : second;
        slots[turn % 2] = tree.closest(p).slot;
        p = foot_on(tree.bvh().shape, tree.triangle(slots[turn % 2]), p).point;
    }
    return slots;
}

bool intersects(const Primitive& a, const Primitive& b) {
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
