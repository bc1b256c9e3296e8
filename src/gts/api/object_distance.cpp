// Distance callbacks for programs without libgts.
#include "geometry/distance.hpp"
#include "gts/compat/coordinates.hpp"

using namespace gts_bbox;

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
