// Strict intersection of intervals, rectangles and boxes: three C types over one `Box<N>`.
#include "gts/compat/coordinates.hpp"

using namespace gts_bbox;

namespace {

using gts_bbox::box_of;
using gts_bbox::set_box;

Box<1> box_of(const GtsBBInterval* a) {
    return {{a->x1}, {a->x2}};
}

Box<2> box_of(const GtsBBRectangle* a) {
    return {{a->x1, a->y1}, {a->x2, a->y2}};
}

void set_box(GtsBBInterval* a, const Box<1>& value) {
    *a = {value.low[0], value.high[0]};
}

void set_box(GtsBBRectangle* a, const Box<2>& value) {
    *a = {value.low[0], value.low[1], value.high[0], value.high[1]};
}

bool is_given(const void* argument, const char* function, const char* condition) {
    if (argument == nullptr) g_return_if_fail_warning(G_LOG_DOMAIN, function, condition);
    return argument != nullptr;
}

template <class T>
bool is_valid(const char* function, const T* a) {
    return is_given(a, function, "a != NULL") && box_of(a).has_interior();
}

template <class T>
bool intersect(const char* function, const T* a, const T* b, T* result) {
    if (!is_given(a, function, "a != NULL") || !is_given(b, function, "b != NULL") ||
        !is_given(result, function, "result != NULL")) {
        return false;
    }
    set_box(result, intersection(box_of(a), box_of(b)));
    return box_of(result).has_interior();
}

template <class T>
bool intersects(const char* function, const T* a, const T* b) {
    T common;
    return intersect(function, a, b, &common);
}

}  // namespace

gboolean gts_bb_interval_is_valid(const GtsBBInterval* a) {
    return is_valid(__func__, a);
}

gboolean gts_bb_rectangle_is_valid(const GtsBBRectangle* a) {
    return is_valid(__func__, a);
}

gboolean gts_bbox_is_valid(const GtsBBox* a) {
    return is_valid(__func__, a);
}

gboolean gts_bb_interval_intersection(const GtsBBInterval* a, const GtsBBInterval* b,
                                      GtsBBInterval* result) {
    return intersect(__func__, a, b, result);
}

gboolean gts_bb_rectangle_intersection(const GtsBBRectangle* a, const GtsBBRectangle* b,
                                       GtsBBRectangle* result) {
    return intersect(__func__, a, b, result);
}

gboolean gts_bbox_intersection(const GtsBBox* a, const GtsBBox* b, GtsBBox* result) {
    return intersect(__func__, a, b, result);
}

gboolean gts_bb_interval_intersects(const GtsBBInterval* a, const GtsBBInterval* b) {
    return intersects(__func__, a, b);
}

gboolean gts_bb_rectangle_intersects(const GtsBBRectangle* a, const GtsBBRectangle* b) {
    return intersects(__func__, a, b);
}

gboolean gts_bbox_intersects(const GtsBBox* a, const GtsBBox* b) {
    return intersects(__func__, a, b);
}
