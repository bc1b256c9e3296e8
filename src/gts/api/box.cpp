// Making single boxes, and simple questions about them.
#include "gts/compat/box_arithmetic.hpp"
#include "gts/compat/debug_line.hpp"
#include "gts/compat/faces.hpp"
#include "gts/compat/object.hpp"

using namespace gts_bbox;

namespace {

void set_checked(GtsBBox* box, gpointer bounded, const Box3& range) {
    if (!setter_accepts(range)) return;
    box->bounded = bounded;
    set_box(box, range);
}

GtsBBox* new_checked(GtsBBoxClass* klass, gpointer bounded, const Box3& range) {
    GtsBBox* box = new_box(klass);
    set_checked(box, bounded, range);
    return box;
}

/// Starts from the first element through the setter, and widens whatever that left.
template <class BoundsOf>
GtsBBox* new_around_list(GtsBBoxClass* klass, GSList* list, BoundsOf bounds_of_element) {
    GtsBBox* box = new_checked(klass, list, bounds_of_element(list->data));
    Box3 bounds = box_of(box);
    for (const GSList* link = list->next; link != nullptr; link = link->next) {
        bounds.widen(bounds_of_element(link->data));
    }
    set_box(box, bounds);
    return box;
}

}  // namespace

GtsBBoxClass* gts_bbox_class(void) {
    return plain_box_class();
}

GtsBBox* gts_bbox_new(GtsBBoxClass* klass, gpointer bounded, gdouble x1, gdouble y1, gdouble z1,
                      gdouble x2, gdouble y2, gdouble z2) {
    g_return_val_if_fail(klass != NULL, nullptr);
    return new_checked(klass, bounded, {{x1, y1, z1}, {x2, y2, z2}});
}

void gts_bbox_set(GtsBBox* bbox, gpointer bounded, gdouble x1, gdouble y1, gdouble z1, gdouble x2,
                  gdouble y2, gdouble z2) {
    g_return_if_fail(bbox != NULL);
    set_checked(bbox, bounded, {{x1, y1, z1}, {x2, y2, z2}});
}

GtsBBox* gts_bbox_segment(GtsBBoxClass* klass, GtsSegment* s) {
    g_return_val_if_fail(s != NULL, nullptr);
    g_return_val_if_fail(klass != NULL, nullptr);
    GtsBBox* box = new_checked(klass, s, {});
    const auto [start, end] = ends_of(s);
    set_box(box, {min(end, start), max(start, end)});
    return box;
}

GtsBBox* gts_bbox_triangle(GtsBBoxClass* klass, GtsTriangle* t) {
    g_return_val_if_fail(t != NULL, nullptr);
    g_return_val_if_fail(klass != NULL, nullptr);
    const auto [a, b, c] = stored_corners(t);
    GtsBBox* box = new_checked(klass, t, {a, a});
    Box3 bounds = box_of(box);
    bounds.widen(b);
    bounds.widen(c);
    set_box(box, bounds);
    return box;
}

GtsBBox* gts_bbox_surface(GtsBBoxClass* klass, GtsSurface* surface) {
    g_return_val_if_fail(klass != NULL, nullptr);
    g_return_val_if_fail(surface != NULL, nullptr);
    Box3 bounds = Box3::empty();
    for_each_triangle(Faces(surface), [&](std::size_t, const GtsTriangle* face) {
        for (const Point& corner : stored_corners(face)) bounds.widen(corner);
    });
    GtsBBox* box = new_checked(klass, surface, {});
    set_box(box, bounds);
    return box;
}

GtsBBox* gts_bbox_points(GtsBBoxClass* klass, GSList* points) {
    if (points == nullptr) return nullptr;
    if (klass == nullptr) {
        g_return_if_fail_warning(G_LOG_DOMAIN, "gts_bbox_new",
                                 "klass != NULL");  // as libgts words it
        return nullptr;
    }
    return new_around_list(klass, points, [](gpointer element) {
        const Point p = point_of(static_cast<GtsPoint*>(element));
        return Box3{p, p};
    });
}

GtsBBox* gts_bbox_bboxes(GtsBBoxClass* klass, GSList* bboxes) {
    g_return_val_if_fail(bboxes != NULL, nullptr);
    g_return_val_if_fail(klass != NULL, nullptr);
    has_bounded_boxes = true;
    return new_around_list(klass, bboxes,
                           [](gpointer element) { return box_of(static_cast<GtsBBox*>(element)); });
}

void gts_bbox_destroy(GtsBBox* bbox) {
    if (bbox != nullptr) destroy_object(&bbox->object);
}

gdouble gts_bbox_diagonal2(GtsBBox* bb) {
    g_return_val_if_fail(bb != NULL, 0);
    return diagonal2(box_of(bb));
}

void gts_bbox_point_distance2(GtsBBox* bb, GtsPoint* p, gdouble* min, gdouble* max) {
    g_return_if_fail(bb != NULL);
    g_return_if_fail(p != NULL);
    g_return_if_fail(min != NULL);
    g_return_if_fail(max != NULL);
    const auto [lower, upper] = distance_bounds(box_of(bb), point_of(p));
    *min = lower;
    *max = upper;
}

gboolean gts_bbox_is_stabbed(GtsBBox* bb, GtsPoint* p) {
    g_return_val_if_fail(bb != NULL, FALSE);
    g_return_val_if_fail(p != NULL, FALSE);
    return overlaps(box_of(bb), AxisRay{point_of(p)}.box());
}

gboolean gts_bboxes_are_overlapping(GtsBBox* bb1, GtsBBox* bb2) {
    if (bb1 == bb2) return TRUE;
    g_return_val_if_fail(bb1 != NULL && bb2 != NULL, FALSE);
    return overlaps(box_of(bb1), box_of(bb2));
}

gboolean(gts_bbox_point_is_inside)(const GtsBBox* bbox, const GtsPoint* p) {
    g_return_val_if_fail(bbox != NULL, FALSE);
    g_return_val_if_fail(p != NULL, FALSE);
    return gts_bbox_point_is_inside(bbox, p);
}
