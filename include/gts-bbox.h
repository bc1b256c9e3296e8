/* gts-bbox: the bounding-box module of GTS, with libgts's results, and a few additions.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * The types come from <gts.h> if that exists. Define GTS_BBOX_STANDALONE to do without it.
 * These rules hold for every function, unless it says otherwise.
 *
 * Errors     A NULL pointer or a bad value logs one GLib critical in the domain "Gts". Outputs are
 *            left untouched, and the result is NULL, FALSE or 0. Running out of memory aborts, as
 *            it does in GLib.
 * Ownership  A returned box is the caller's, for gts_bbox_destroy() or gts_object_destroy(). A
 *            returned list is the caller's, for g_slist_free(); the boxes in it are the tree's.
 * Threads    Any number of threads may query a tree while none changes, freezes or thaws it.
 *            Your callbacks run on the calling thread. They may throw, or call this library.
 * Trees      A tree is a GNode whose `data` is a GtsBBox. Any subtree is a tree too.
 */
#ifndef GTS_BBOX_H
#define GTS_BBOX_H

#if !defined(GTS_BBOX_STANDALONE) && defined(__has_include)
#if __has_include(<gts.h>)
/* Plain GTS 0.7.6 uses this macro, which now makes GLib warn. */
#include <glib.h>
#pragma push_macro("G_INLINE_FUNC")
#undef G_INLINE_FUNC
#define G_INLINE_FUNC static inline
#include <gts.h>
#pragma pop_macro("G_INLINE_FUNC")
#endif
#endif
#ifndef __GTS_H__
#include <gts-bbox/layouts.h>
#endif

#include <gts-bbox/index.h>

G_BEGIN_DECLS
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

/* ---- Making boxes ---- */

/* The class of plain boxes. The library owns it. */
GtsBBoxClass* gts_bbox_class(void);

/* A box from its low and high corners. `bounded` is any pointer, or NULL. An inverted or NaN range
 * logs a critical and gives a zeroed box. */
GtsBBox* gts_bbox_new(GtsBBoxClass* klass, gpointer bounded, gdouble x1, gdouble y1, gdouble z1,
                      gdouble x2, gdouble y2, gdouble z2);

/* Sets a box's fields, unless the range is inverted or NaN. */
void gts_bbox_set(GtsBBox* bbox, gpointer bounded, gdouble x1, gdouble y1, gdouble z1, gdouble x2,
                  gdouble y2, gdouble z2);

/* The box around an object or a list, which becomes its `bounded`. An empty surface gives a box
 * from +DBL_MAX to -DBL_MAX. An empty list of points gives NULL, without a critical. */
GtsBBox* gts_bbox_segment(GtsBBoxClass* klass, GtsSegment* s);
GtsBBox* gts_bbox_triangle(GtsBBoxClass* klass, GtsTriangle* t);
GtsBBox* gts_bbox_surface(GtsBBoxClass* klass, GtsSurface* surface);
GtsBBox* gts_bbox_points(GtsBBoxClass* klass, GSList* points);
GtsBBox* gts_bbox_bboxes(GtsBBoxClass* klass, GSList* bboxes);

/* Frees a box through its class, as gts_object_destroy() does. NULL is ignored. Not in libgts. */
void gts_bbox_destroy(GtsBBox* bbox);

/* ---- Asking about a box. The `object` part of these arguments is never read. ---- */

/* The squared length of the diagonal. */
gdouble gts_bbox_diagonal2(GtsBBox* bb);

/* Bounds on the squared distance from `p` to an object that touches all six sides of the box. */
void gts_bbox_point_distance2(GtsBBox* bb, GtsPoint* p, gdouble* min, gdouble* max);

/* Whether `p` is in the box or on it. C callers get the macro of this name. */
gboolean(gts_bbox_point_is_inside)(const GtsBBox* bbox, const GtsPoint* p);

/* Whether the ray from `p` toward +x meets the box. */
gboolean gts_bbox_is_stabbed(GtsBBox* bb, GtsPoint* p);

/* Whether two boxes overlap or touch. */
gboolean gts_bboxes_are_overlapping(GtsBBox* bb1, GtsBBox* bb2);

/* Whether the box meets or touches a triangle or a segment. A true contact is never lost. A miss
 * within rounding of the border counts where it does in libgts; gts_bb_index_overlap() is exact. */
gboolean gts_bbox_overlaps_triangle(GtsBBox* bb, GtsTriangle* t);
gboolean gts_bbox_overlaps_segment(GtsBBox* bb, GtsSegment* s);

/* ---- Intersections in one, two and three dimensions. Not in libgts. ---- */

typedef struct GtsBBInterval {
    gdouble x1, x2;
} GtsBBInterval;

typedef struct GtsBBRectangle {
    gdouble x1, y1, x2, y2;
} GtsBBRectangle;

/* Whether low < high on every axis. A flat box, or one with a NaN, is not valid in this sense. */
gboolean gts_bb_interval_is_valid(const GtsBBInterval* a);
gboolean gts_bb_rectangle_is_valid(const GtsBBRectangle* a);
gboolean gts_bbox_is_valid(const GtsBBox* a);

/* Sets the coordinates of `result`, which may be `a` or `b`, to the greater lows and the lesser
 * highs. That is flat if the two touch, and inverted if they are apart. Returns whether it is
 * valid. */
gboolean gts_bb_interval_intersection(const GtsBBInterval* a, const GtsBBInterval* b,
                                      GtsBBInterval* result);
gboolean gts_bb_rectangle_intersection(const GtsBBRectangle* a, const GtsBBRectangle* b,
                                       GtsBBRectangle* result);
gboolean gts_bbox_intersection(const GtsBBox* a, const GtsBBox* b, GtsBBox* result);

/* Whether the intersection is valid. Touching does not count here. */
gboolean gts_bb_interval_intersects(const GtsBBInterval* a, const GtsBBInterval* b);
gboolean gts_bb_rectangle_intersects(const GtsBBRectangle* a, const GtsBBRectangle* b);
gboolean gts_bbox_intersects(const GtsBBox* a, const GtsBBox* b);

/* ---- Making trees ---- */

/* A binary tree, for gts_bb_tree_destroy(), whose leaves are the given boxes. The list stays the
 * caller's. It must not be empty. */
GNode* gts_bb_tree_new(GSList* bboxes);

/* The same over a new box for each face; destroy it with `free_leaves` TRUE. */
GNode* gts_bb_tree_surface(GtsSurface* s);

/* Frees the nodes, the inner boxes and, if asked, the leaves. A subtree is unlinked from its
 * parent, and frozen trees above it are thawed. */
void gts_bb_tree_destroy(GNode* tree, gboolean free_leaves);

/* Promises that neither the tree, nor its boxes, nor what they bound will change. Queries on this
 * node then use a faster structure, and give the same results. That belongs to the node's box and
 * is freed with it. Until then the box has a private subclass. Freezing again does nothing. Not in
 * libgts. */
void gts_bb_tree_freeze(GNode* tree);

/* Takes the promise back, if one was made here or by GTS_BBOX_FREEZE=1. Not in libgts. */
void gts_bb_tree_thaw(GNode* tree);

/* An index of a surface's faces; errors are reported as in <gts-bbox/index.h>. Unless `faces` is
 * NULL, it receives an array for g_free() in which (*faces)[id] is the face with that id. To refit,
 * pass the gts_triangle_vertices() of each face in turn. Not in libgts. */
GtsBBStatus gts_bb_index_new_surface(GtsSurface* surface, const GtsBBOptions* options,
                                     GtsBBIndex** index, GtsFace*** faces);

/* ---- Surfaces and distances for programs without libgts. Not in libgts. ---- */

/* A surface for this library's functions, not for libgts's. The arrays and the errors are those of
 * gts_bb_index_new_triangles(). Vertices with equal coordinates become one, and a triangle that
 * then repeats a vertex is left out. Each face holds its row number in `object.reserved`. */
GtsBBStatus gts_bb_surface_new(const GtsBBArray* vertices, const GtsBBArray* triangles,
                               GtsSurface** surface);

/* Frees a surface from gts_bb_surface_new(), with its faces. NULL is ignored. */
void gts_bb_surface_free(GtsSurface* surface);

/* Callbacks that give the distance from `p` to a GtsTriangle or a GtsSegment. They take the same
 * fast paths as libgts's own, and are right on obtuse triangles too. */
gdouble gts_bb_point_triangle_distance(GtsPoint* p, gpointer triangle);
gdouble gts_bb_point_segment_distance(GtsPoint* p, gpointer segment);

/* Callbacks for gts_bb_tree_point_closest(): a new point, which is the object's nearest to `p`. */
GtsPoint* gts_bb_point_triangle_closest(GtsPoint* p, gpointer triangle);
GtsPoint* gts_bb_point_segment_closest(GtsPoint* p, gpointer segment);

/* Frees such a point, as gts_object_destroy() does. NULL is ignored. */
void gts_bb_point_destroy(GtsPoint* p);

/* ---- Overlap ---- */

/* The leaves, from left to right, that overlap `bbox`, or that the ray from `p` toward +x meets. */
GSList* gts_bb_tree_overlap(GNode* tree, GtsBBox* bbox);
GSList* gts_bb_tree_stabbed(GNode* tree, GtsPoint* p);

/* Whether any leaf overlaps `bbox`. */
gboolean gts_bb_tree_is_overlapping(GNode* tree, GtsBBox* bbox);

/* Calls `func` on each overlapping pair of leaves. A tree against itself gives (a, a), (a, b) and
 * (b, a). `data` may be NULL. */
void gts_bb_tree_traverse_overlapping(GNode* tree1, GNode* tree2, GtsBBTreeTraverseFunc func,
                                      gpointer data);

/* ---- Two of libgts's callers of the module ---- */

/* Whether the ray from `p` toward +x crosses an odd number of the tree's triangles; or an even
 * number, if `is_open`. With libgts in the process, its rule breaks ties, by addresses. */
gboolean gts_point_is_inside_surface(GtsPoint* p, GNode* tree, gboolean is_open);

/* A new surface, for gts_object_destroy(), of the faces that cross other faces; or NULL if none do.
 * It has the classes of `s`. This needs libgts in the process. */
GtsSurface* gts_surface_is_self_intersecting(GtsSurface* s);

/* ---- Distance from a point ---- */

/* The candidates: the leaves that may hold the object nearest to `p`, if their boxes are tight. */
GSList* gts_bb_tree_point_closest_bboxes(GNode* tree, GtsPoint* p);

/* The value of `distance` that is least in magnitude among the candidates; the first wins a tie.
 * `bbox`, unless NULL, receives the winner. With no winner, or on an error, the result is DBL_MAX
 * and `*bbox` is untouched. */
gdouble gts_bb_tree_point_distance(GNode* tree, GtsPoint* p, GtsBBoxDistFunc distance,
                                   GtsBBox** bbox);

/* The nearest of the points that `closest` makes for the candidates, which becomes the caller's.
 * `distance`, unless NULL, receives its SQUARED distance. With no winner they are NULL and DBL_MAX.
 */
GtsPoint* gts_bb_tree_point_closest(GNode* tree, GtsPoint* p, GtsBBoxClosestFunc closest,
                                    gdouble* distance);

/* ---- Sampled distances ----
 * These fill `range` with the statistics of gts_bb_tree_point_distance() over regular samples. With
 * one of libgts's gts_point_{triangle,segment}_distance{,2}, or of our two distances, and enough
 * samples they use all allowed cores, and read the object of every leaf. Asking for more samples
 * than `range->n` holds is refused: that logs a critical, and leaves n 0 and every figure NaN. */

/* Samples are at most `delta` apart; delta > 0. */
void gts_bb_tree_segment_distance(GNode* tree, GtsSegment* s, GtsBBoxDistFunc distance,
                                  gdouble delta, GtsRange* range);
void gts_bb_tree_triangle_distance(GNode* tree, GtsTriangle* t, GtsBBoxDistFunc distance,
                                   gdouble delta, GtsRange* range);

/* Over the faces weighted by area, or the boundary edges weighted by length. `delta` is a fraction
 * of the diagonal of the tree's box; 0 < delta < 1. If that box is a point, this is refused. */
void gts_bb_tree_surface_distance(GNode* tree, GtsSurface* s, GtsBBoxDistFunc distance,
                                  gdouble delta, GtsRange* range);
void gts_bb_tree_surface_boundary_distance(GNode* tree, GtsSurface* s, GtsBBoxDistFunc distance,
                                           gdouble delta, GtsRange* range);

/* Both of those, from `s1` to the faces and to the boundary of `s2`. If `s2` has none of either,
 * that range is zeroed, apart from its mean and stddev. The distance functions are libgts's if it
 * is in the process, and otherwise the two above. */
void gts_surface_distance(GtsSurface* s1, GtsSurface* s2, gdouble delta, GtsRange* face_range,
                          GtsRange* boundary_range);

/* ---- Drawing, in Geomview's OOGL format. Numbers have a decimal point in any locale. ---- */

/* Writes a box as an OFF object. */
void gts_bbox_draw(GtsBBox* bb, FILE* fptr);

/* Writes the boxes at one depth, where the root of the whole tree has depth 1. These are libgts's
 * bytes, which Geomview reads as an empty list. */
void gts_bb_tree_draw(GNode* tree, guint depth, FILE* fptr);

/* Writes the boxes from `min_depth` to `max_depth` as wireframes coloured by depth, in a form that
 * Geomview loads. `tree` itself has depth 1; G_MAXUINT reaches every leaf. Flushes the file. If
 * writing fails, returns FALSE and sets `error`, unless that is NULL, in G_FILE_ERROR. Not in
 * libgts. */
gboolean gts_bb_tree_write_oogl(GNode* tree, guint min_depth, guint max_depth, FILE* fptr,
                                GError** error);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
G_END_DECLS

#endif /* GTS_BBOX_H */
