// GTS objects, read as geometry. Nothing here looks at an object's class or flags, which callers
// leave as garbage in stack objects.
#pragma once

#include <gts-bbox.h>

#include "geometry/box.hpp"

// libgts's criticals name the bare function, where C++ would print its signature.
#undef G_STRFUNC
#define G_STRFUNC static_cast<const char*>(__func__)

namespace gts_bbox {

inline Point point_of(const GtsPoint* p) {
    return {p->x, p->y, p->z};
}

inline void set_point(GtsPoint* p, const Point& value) {
    p->x = value[0];
    p->y = value[1];
    p->z = value[2];
}

inline Box3 box_of(const GtsBBox* box) {
    return {{box->x1, box->y1, box->z1}, {box->x2, box->y2, box->z2}};
}

inline void set_box(GtsBBox* box, const Box3& value) {
    box->x1 = value.low[0];
    box->y1 = value.low[1];
    box->z1 = value.low[2];
    box->x2 = value.high[0];
    box->y2 = value.high[1];
    box->z2 = value.high[2];
}

inline GtsBBox* bbox_at(const GNode* node) {
    return static_cast<GtsBBox*>(node->data);
}

inline Box3 box_at(const GNode* node) {
    return box_of(bbox_at(node));
}

inline Segment ends_of(const GtsSegment* s) {
    return {point_of(&s->v1->p), point_of(&s->v2->p)};
}

inline std::array<GtsEdge*, 3> edges_of(const GtsTriangle* t) {
    return {t->e1, t->e2, t->e3};
}

/// The end of e2 that is not on e1.
inline GtsVertex* third_vertex(const GtsTriangle* t) {
    const GtsSegment& e1 = t->e1->segment;
    const GtsSegment& e2 = t->e2->segment;
    // Indexing avoids a branch, which would be a coin toss.
    const std::array ends{e2.v1, e2.v2};
    return ends[static_cast<std::size_t>(e2.v1 == e1.v1) |
                static_cast<std::size_t>(e2.v1 == e1.v2)];
}

/// The ends of e1 as they are stored, then the third vertex.
inline Triangle stored_corners(const GtsTriangle* t) {
    const GtsSegment& e1 = t->e1->segment;
    return {point_of(&e1.v1->p), point_of(&e1.v2->p), point_of(&third_vertex(t)->p)};
}

/// The stored corners, turned so that the second is the vertex that e1 and e2 share.
inline std::array<GtsPoint*, 3> oriented_points(const GtsTriangle* t) {
    const GtsSegment& e1 = t->e1->segment;
    const GtsSegment& e2 = t->e2->segment;
    const std::array ends{&e1.v1->p, &e1.v2->p};
    const std::size_t shared = e1.v2 == e2.v1 || e1.v2 == e2.v2 ? 1 : 0;
    return {ends[1 - shared], ends[shared], &third_vertex(t)->p};
}

inline Triangle oriented_corners(const GtsTriangle* t) {
    const auto [a, b, c] = oriented_points(t);
    return {point_of(a), point_of(b), point_of(c)};
}

}  // namespace gts_bbox
