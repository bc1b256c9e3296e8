// Counting the faces along a ray that runs parallel to an axis.
#pragma once

#include "bvh/posed.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {

inline AxisRay shortest_way_out(const Point& p, const Box3& bounds) {
    const Point back = p - bounds.low;
    const Point forth = bounds.high - p;
    // In arithmetic, since branches here would be coin tosses.
    const Point room = min(back, forth);
    const double least = min(min(room[0], room[1]), room[2]);
    const std::size_t axis = std::size_t{room[0] > least} * (1 + std::size_t{room[1] > least});
    return {p, axis, 2 * int{forth[axis] < back[axis]} - 1};
}

/// Calls `count(slot, facing)` for each triangle that the ray crosses. Returns false, and may stop
/// early, if its origin lies on one. `faces` is like a `Posed`, and `next` says whether copies
/// count.
template <class Faces, class Count>
bool count_crossings(const Faces& faces, const AxisRay& ray, Next next, Count count) {
    bool is_on = false;
    faces.visit_overlapping(ray.box(), [&](Slot slot) {
        const Triangle triangle = faces.triangle(slot);
        if ((is_on = intersects(triangle, ray.origin))) return Next::stop;
        if (const int facing = crossing(triangle, ray); facing != 0) count(slot, facing);
        return next;
    });
    return !is_on;
}

/// The sum of the facings of all crossings; nothing if the ray's origin lies on a triangle.
template <class Faces>
std::optional<std::int64_t> net_crossings(const Faces& faces, const AxisRay& ray) {
    std::int64_t sum = 0;
    if (!count_crossings(faces, ray, Next::go_on, [&](Slot, int facing) { sum += facing; }))
        return {};
    return sum;
}

inline bool is_on_surface(const Posed& faces, const Point& p) {
    bool is_on = false;
    faces.visit_overlapping({p, p}, [&](Slot slot) {
        return (is_on = intersects(faces.triangle(slot), p)) ? Next::stop : Next::skip_copies;
    });
    return is_on;
}

}  // namespace gts_bbox
