/* gts-bbox: the GTS 0.7.6 types that the bounding-box module touches, for use without <gts.h>.
 * Include <gts-bbox.h>, which chooses between the two.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * Objects passed in may be plain structs with a zeroed `object`. Only the fields marked "read" need
 * values.
 */
#ifndef GTS_BBOX_LAYOUTS_H
#define GTS_BBOX_LAYOUTS_H

#include <glib.h>
#include <stdio.h>

G_BEGIN_DECLS

typedef struct _GtsFile GtsFile;
typedef struct _GtsFaceClass GtsFaceClass;
typedef struct _GtsEdgeClass GtsEdgeClass;
typedef struct _GtsVertexClass GtsVertexClass;
typedef struct _GtsObjectClass GtsObjectClass;

typedef struct _GtsObject {
    GtsObjectClass* klass;
    gpointer reserved;
    guint32 flags;
} GtsObject;

typedef enum { GTS_DESTROYED = 1, GTS_USER_FLAG = 1 } GtsObjectFlags;

typedef struct _GtsColor {
    gfloat r, g, b;
} GtsColor;

typedef struct _GtsObjectClassInfo {
    gchar name[40];
    guint object_size;
    guint class_size;
    void (*class_init_func)(GtsObjectClass*);
    void (*object_init_func)(GtsObject*);
    void (*arg_set_func)(GtsObject*);
    void (*arg_get_func)(GtsObject*);
} GtsObjectClassInfo;

struct _GtsObjectClass {
    GtsObjectClassInfo info;
    GtsObjectClass* parent_class;
    void (*clone)(GtsObject*, GtsObject*);
    void (*destroy)(GtsObject*);
    void (*read)(GtsObject**, GtsFile*);
    void (*write)(GtsObject*, FILE*);
    GtsColor (*color)(GtsObject*);
    void (*attributes)(GtsObject*, GtsObject*);
};

typedef struct _GtsRange {
    gdouble min, max, sum, sum2, mean, stddev;
    guint n;
} GtsRange;

typedef struct _GtsPoint {
    GtsObject object;
    gdouble x, y, z; /* read */
} GtsPoint;

typedef struct _GtsVertex {
    GtsPoint p; /* read */
    GSList* segments;
} GtsVertex;

typedef struct _GtsSegment {
    GtsObject object;
    GtsVertex *v1, *v2; /* read */
} GtsSegment;

typedef struct _GtsEdge {
    GtsSegment segment; /* read */
    GSList* triangles;  /* read to find the boundary; a triangle without a class counts as a face */
} GtsEdge;

typedef struct _GtsTriangle {
    GtsObject object;
    GtsEdge *e1, *e2, *e3; /* read */
} GtsTriangle;

typedef struct _GtsFace {
    GtsTriangle triangle; /* read */
    GSList* surfaces;
} GtsFace;

typedef struct _GtsSurface {
    GtsObject object;
    GHashTable* faces; /* read; the keys are the faces */
    GtsFaceClass* face_class;
    GtsEdgeClass* edge_class;
    GtsVertexClass* vertex_class;
    gboolean keep_faces;
} GtsSurface;

typedef struct _GtsBBox {
    GtsObject object;
    gpointer bounded;   /* the caller's; handed to callbacks */
    gdouble x1, y1, z1; /* the low corner */
    gdouble x2, y2, z2; /* the high corner */
} GtsBBox;

typedef struct _GtsBBoxClass {
    GtsObjectClass parent_class;
} GtsBBoxClass;

/* Is given a leaf of the first tree, a leaf of the second, and the caller's data. */
typedef void (*GtsBBTreeTraverseFunc)(GtsBBox* bb1, GtsBBox* bb2, gpointer data);

/* Returns the distance from `p` to a leaf's object. It may be squared, or signed. */
typedef gdouble (*GtsBBoxDistFunc)(GtsPoint* p, gpointer bounded);

/* Returns the nearest point of a leaf's object, newly made: a GTS object, or g_new0 (GtsPoint, 1).
 * The library frees those that lose. */
typedef GtsPoint* (*GtsBBoxClosestFunc)(GtsPoint* p, gpointer bounded);

/* The body of GTS_IS_BBOX, which evaluates its argument once. */
static inline gpointer gts_bbox_instance_of_(gpointer object, gconstpointer klass) {
    const GtsObjectClass* ancestor = object ? ((GtsObject*)object)->klass : NULL;
    while (ancestor && ancestor != klass) ancestor = ancestor->parent_class;
    return ancestor ? object : NULL;
}

#define GTS_BBOX(obj) ((GtsBBox*)(obj))
#define GTS_BBOX_CLASS(klass) ((GtsBBoxClass*)(klass))
#define GTS_IS_BBOX(obj) (gts_bbox_instance_of_((obj), gts_bbox_class()))

/* True on the boundary too. */
#define gts_bbox_point_is_inside(bbox, p)                                    \
    ((bbox)->x1 <= (p)->x && (p)->x <= (bbox)->x2 && (bbox)->y1 <= (p)->y && \
     (p)->y <= (bbox)->y2 && (bbox)->z1 <= (p)->z && (p)->z <= (bbox)->z2)

G_END_DECLS

#endif /* GTS_BBOX_LAYOUTS_H */
