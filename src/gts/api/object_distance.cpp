// Callbacks for programs without libgts.
#include "geometry/distance.hpp"
#include "gts/compat/object.hpp"

using namespace gts_bbox;

namespace {

GtsPoint* new_point_at(const Triangle& corners, const Projection<double>& projection) {
    OwnedPoint point = new_point();
    set_point(point.get(), point_at(corners, weights_of(projection)));
    return point.release();
}

}  // namespace

gdouble gts_bb_point_triangle_distance(GtsPoint* p, gpointer triangle) {
    g_return_val_if_fail(p != NULL, 0);
    g_return_val_if_fail(triangle != NULL, 0);
    const auto [a, b, c] = stored_corners(static_cast<GtsTriangle*>(triangle));
    return sqrt(project_on_triangle(point_of(p), a, b, c).distance2);
}

gdouble gts_bb_point_segment_distance(GtsPoint* p, gpointer segment) {
    g_return_val_if_fail(p != NULL, 0);
    g_return_val_if_fail(segment != NULL, 0);
    const auto [a, b] = ends_of(static_cast<GtsSegment*>(segment));
    return sqrt(project_on_segment(point_of(p), a, b).distance2);
}

GtsPoint* gts_bb_point_triangle_closest(GtsPoint* p, gpointer triangle) {
    g_return_val_if_fail(p != NULL, nullptr);
    g_return_val_if_fail(triangle != NULL, nullptr);
    const auto [a, b, c] = stored_corners(static_cast<GtsTriangle*>(triangle));
    return new_point_at({a, b, c}, project_on_triangle(point_of(p), a, b, c));
}

GtsPoint* gts_bb_point_segment_closest(GtsPoint* p, gpointer segment) {
    g_return_val_if_fail(p != NULL, nullptr);
    g_return_val_if_fail(segment != NULL, nullptr);
    const auto [a, b] = ends_of(static_cast<GtsSegment*>(segment));
    return new_point_at({a, b, b}, project_on_segment(point_of(p), a, b));
}

void gts_bb_point_destroy(GtsPoint* p) {
    if (p != nullptr) destroy_object(&p->object);
}
