// A box against a triangle, by the 13 separating axes of Akenine-Moller, "Fast 3D Triangle-Box
// Overlap Testing" (2001), rounded as libgts rounds them. Any one axis decides a miss, so we are
// free to try the likeliest first.
#include "gts/compat/box_arithmetic.hpp"

using namespace gts_bbox;

namespace {

/// Projects two corners on `edge` x `axis`. Which two, and the float in the radius, are libgts's.
template <std::size_t axis>
bool separates(const Point& edge, const Point& p, const Point& q, const Point& half_size) {
    constexpr std::size_t i = (axis + 1) % 3;
    constexpr std::size_t j = (axis + 2) % 3;
    const double at_p = as_libgts::difference_of_products(edge[j], p[i], edge[i], p[j]);
    const double at_q = as_libgts::difference_of_products(edge[j], q[i], edge[i], q[j]);
    constexpr std::size_t first = std::min(i, j);
    constexpr std::size_t last = std::max(i, j);
    const double radius =
        as_libgts::sum_of_products(rounded_to_float(abs(edge[last])), half_size[first],
                                   rounded_to_float(abs(edge[first])), half_size[last]);
    return min(at_p, at_q) > radius || max(at_q, at_p) < -radius;
}

bool plane_meets_box(const Point& normal, const Point& on_plane, const Point& half_size) {
    Point frontmost{};
    for (std::size_t k = 0; k < 3; ++k) frontmost[k] = normal[k] > 0 ? half_size[k] : -half_size[k];
    return !(as_libgts::dot(normal, -1.0 * frontmost - on_plane) > 0) &&
           as_libgts::dot(normal, frontmost - on_plane) >= 0;
}

/// The other ten axes, for corners relative to the box's centre.
[[gnu::noinline]] bool no_slanted_axis_separates(const Triangle& corners, const Point& half_size) {
    const auto& [a, b, c] = corners;
    const Point ab = b - a;
    const Point bc = c - b;
    const Point ca = a - c;
    return !(separates<0>(ab, a, c, half_size) || separates<1>(ab, a, c, half_size) ||
             separates<2>(ab, b, c, half_size) || separates<0>(bc, a, c, half_size) ||
             separates<1>(bc, a, c, half_size) || separates<2>(bc, a, b, half_size) ||
             separates<0>(ca, a, b, half_size) || separates<1>(ca, a, b, half_size) ||
             separates<2>(ca, b, c, half_size)) &&
           plane_meets_box(as_libgts::cross(ab, bc), a, half_size);
}

[[gnu::always_inline]] inline bool overlaps_triangle(const Box3& box, const Triangle& corners) {
    const Point centre = 0.5 * (box.high + box.low);
    const Point half_size = 0.5 * (box.high - box.low);
    const Triangle shifted{corners[0] - centre, corners[1] - centre, corners[2] - centre};
    return overlaps_at_once(bounds_of(shifted), {-1.0 * half_size, half_size}) &&
           no_slanted_axis_separates(shifted, half_size);
}

}  // namespace

gboolean gts_bbox_overlaps_triangle(GtsBBox* bb, GtsTriangle* t) {
    g_return_val_if_fail(bb != NULL, FALSE);
    g_return_val_if_fail(t != NULL, FALSE);
    return overlaps_triangle(box_of(bb), stored_corners(t));
}

gboolean gts_bbox_overlaps_segment(GtsBBox* bb, GtsSegment* s) {
    g_return_val_if_fail(bb != NULL, FALSE);
    g_return_val_if_fail(s != NULL, FALSE);
    const auto [start, end] = ends_of(s);
    return overlaps_triangle(box_of(bb), {start, end, start});
}
