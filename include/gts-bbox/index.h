/* gts-bbox: mesh queries over arrays.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * These rules hold for every function, unless it says otherwise.
 *
 * Errors     A function that can fail returns a GtsBBStatus, and gts_bb_last_error() then names the
 *            cause. Nothing prints or aborts. After a failure, output arrays may be partly written,
 *            and a handle or list to be returned is NULL.
 * NULL       `options` and output arrays may be NULL; such an output is skipped. Any other NULL is
 *            GTS_BB_ERROR_ARGUMENT. An array of no rows may have NULL data.
 * Ownership  No input is kept after the call. Output arrays are the caller's, and contiguous;
 *            n below is the number of query rows.
 * Threads    Any number of threads may query one index. Only gts_bb_index_refit() and
 *            gts_bb_index_free() need it to themselves. After a fork in the middle of a refit,
 *            the child's calls on that index are GTS_BB_ERROR_ARGUMENT.
 * Results    They are the same, bit for bit, on every CPU and thread count. Ids count primitives
 *            from 0, in the order given. Ties go to the lowest id.
 * No result  A query row that finds nothing gives id -1, distance or t INFINITY, NaN coordinates,
 *            flag 0, or an empty list. So does a row that holds a NaN, an infinity or a number
 *            beyond GTS_BB_MAX_COORDINATE, except that its distance, t or winding number is NaN.
 *            Neither is an error.
 */
#ifndef GTS_BBOX_INDEX_H
#define GTS_BBOX_INDEX_H

#include <gts-bbox/types.h>

#ifdef __cplusplus
extern "C" {
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

/* ---- The index ---- */

typedef struct GtsBBIndex GtsBBIndex;

/* Each constructor copies its input into a new `*index`, for gts_bb_index_free(). Empty input,
 * degenerate primitives and unused vertices are fine. A coordinate that is NaN, infinite or beyond
 * GTS_BB_MAX_COORDINATE, an index out of range or an inverted box is GTS_BB_ERROR_GEOMETRY.
 *
 * If `triangles` or `segments` is NULL, each three or two vertices in turn make one. */
GtsBBStatus gts_bb_index_new_triangles(const GtsBBArray* vertices, const GtsBBArray* triangles,
                                       const GtsBBOptions* options, GtsBBIndex** index);
GtsBBStatus gts_bb_index_new_segments(const GtsBBArray* vertices, const GtsBBArray* segments,
                                      const GtsBBOptions* options, GtsBBIndex** index);
GtsBBStatus gts_bb_index_new_points(const GtsBBArray* points, const GtsBBOptions* options,
                                    GtsBBIndex** index);
GtsBBStatus gts_bb_index_new_boxes(const GtsBBArray* boxes, const GtsBBOptions* options,
                                   GtsBBIndex** index);

/* How the inside is defined. A caller can choose the last four. */
typedef enum GtsBBRule {
    GTS_BB_RULE_CLOSED = 0,  /* the union of closed shells, less their cavities */
    GTS_BB_RULE_NESTING = 1, /* the same, but whether a shell is a cavity had to be judged */
    GTS_BB_RULE_WINDING = 3, /* where the winding number is beyond +-1/2, as the mesh has holes */
    GTS_BB_RULE_PARITY = 2,  /* behind an odd number of faces */
    GTS_BB_RULE_AUTO = 4,    /* whichever of those four fits the mesh */
    GTS_BB_RULE_NONZERO = 5, /* where the faces as given wind around the point at all */
    GTS_BB_RULE_FILLED = 6   /* all that any shell encloses, without cavities */
} GtsBBRule;

/* As gts_bb_index_new_triangles(), whose rule is GTS_BB_RULE_AUTO. `rule` is a GtsBBRule. */
GtsBBStatus gts_bb_index_new_triangles_with_rule(const GtsBBArray* vertices,
                                                 const GtsBBArray* triangles, int32_t rule,
                                                 const GtsBBOptions* options, GtsBBIndex** index);

/* NULL is ignored. Scenes that use the index keep what they need of it. */
void gts_bb_index_free(GtsBBIndex* index);

/* Moves the vertices, points or boxes: `coordinates` has as many rows as the index was built from.
 * If neighbours have drifted so far apart that queries would slow down, the tree is built anew. A
 * failure leaves the index as it was. Once the coordinates are in, the call succeeds: cancelling
 * it, or a lack of memory, then only puts off that rebuilding until the next refit. An index that a
 * scene uses cannot be refitted. */
GtsBBStatus gts_bb_index_refit(GtsBBIndex* index, const GtsBBArray* coordinates,
                               const GtsBBOptions* options);

/* The number of primitives, and the bytes that the index holds. Both are 0 for NULL. */
size_t gts_bb_index_count(const GtsBBIndex* index);
size_t gts_bb_index_bytes(const GtsBBIndex* index);

/* The box around all primitives. bounds[6] is NaN for an empty index. */
GtsBBStatus gts_bb_index_bounds(const GtsBBIndex* index, double* bounds);

typedef enum GtsBBKind {
    GTS_BB_POINTS = 0,
    GTS_BB_SEGMENTS = 1,
    GTS_BB_TRIANGLES = 2,
    GTS_BB_BOXES = 3
} GtsBBKind;

/* kind[1] is a GtsBBKind, and rows[1] the number of vertices, points or boxes. */
GtsBBStatus gts_bb_index_describe(const GtsBBIndex* index, int32_t* kind, size_t* rows);

/* What it was last built or refitted from: vertices[3 rows], or [6 rows] for boxes. */
GtsBBStatus gts_bb_index_vertices(const GtsBBIndex* index, double* vertices);

/* The vertices of each triangle or segment, as given: faces[3 count] or [2 count]. */
GtsBBStatus gts_bb_index_faces(const GtsBBIndex* index, int64_t* faces);

/* ---- Saving. Paths are in UTF-8. Every later release opens what this one saves. ---- */

/* Writes the geometry, the tree, and the solid and its surface if they are worked out, and returns
 * once they are on the disk. The file is replaced at once or not at all, and processes that have
 * the old one open go on working. It keeps its owner, group and rights. If it is read-only, or
 * those cannot be kept, the result is GTS_BB_ERROR_FILE. */
GtsBBStatus gts_bb_index_save(const GtsBBIndex* index, const char* path,
                              const GtsBBOptions* options);

/* Reads and checks the whole file. Nothing that happens to the file later affects the index. */
GtsBBStatus gts_bb_index_open(const char* path, const GtsBBOptions* options, GtsBBIndex** index);

/* Checks the whole file and maps it, so that processes share its pages. Until the index is freed or
 * refitted, nothing may write to the file or cut it short. */
GtsBBStatus gts_bb_index_open_mapped(const char* path, const GtsBBOptions* options,
                                     GtsBBIndex** index);

/* The same for the bytes of such a file. If `data` is a multiple of 64, they are used where they
 * are, and must stay unchanged for as long as the index or a scene uses them. Otherwise they are
 * copied. */
GtsBBStatus gts_bb_index_open_memory(const void* data, size_t size, const GtsBBOptions* options,
                                     GtsBBIndex** index);

/* ---- Distance: for every kind of primitive. Boxes are solid. ---- */

/* The nearest primitive within `max_distance`, which may be INFINITY.
 * distances[n], ids[n], points_found[3 n], barycentric[3 n]. The last holds the weights of the
 * primitive's corners in the closest point, padded with zeros; all zeros for a box. */
GtsBBStatus gts_bb_index_closest(const GtsBBIndex* index, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* points_found,
                                 double* barycentric);

/* The `k` nearest within `max_distance`, nearest first. distances[k n], ids[k n]. */
GtsBBStatus gts_bb_index_nearest(const GtsBBIndex* index, const GtsBBArray* points, size_t k,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids);

/* All primitives no farther than `radius`, nearest first, with their distances. */
GtsBBStatus gts_bb_index_within(const GtsBBIndex* index, const GtsBBArray* points, double radius,
                                const GtsBBOptions* options, GtsBBList** list);

/* ---- Inside and outside: for triangles. Vertices with equal coordinates count as one. ---- */

/* closed[1] is 1 if the mesh has no holes: the report below has no boundary edges. */
GtsBBStatus gts_bb_index_is_closed(const GtsBBIndex* index, uint8_t* closed);

typedef struct GtsBBReport {
    uint32_t size; /* set this to sizeof (GtsBBReport); the library sets the rest */
    int32_t rule;  /* a GtsBBRule */
    uint64_t shells;
    uint64_t cavities;           /* among the shells */
    uint64_t boundary_edges;     /* that stay open */
    uint64_t cracked_edges;      /* that were open only by rounding */
    uint64_t non_manifold_edges; /* of three or more different faces */
    uint64_t flipped_faces;      /* that were turned round */
    uint64_t doubled_faces;      /* copies of another face, reversed or not */
    uint64_t degenerate_faces;   /* without any area */
    const char* reason;          /* the rule, and what was assumed; the string is static */
    int32_t is_exact;            /* 1 if the inside is exact, and 0 if it is a judgement */
} GtsBBReport;

/* What was found in working out the solid. `report` must not be NULL. */
GtsBBStatus gts_bb_index_inspect(const GtsBBIndex* index, const GtsBBOptions* options,
                                 GtsBBReport* report);

/* inside[n] is 1 inside the solid or on a triangle. The solid is worked out on first use. By the
 * automatic rule, overlapping shells are a union, and an inside-out shell within them is a cavity.
 * Flipped and double-sided faces, fins and cracks of rounding size are made good. With holes,
 * inside is where the winding number is then beyond +-1/2. */
GtsBBStatus gts_bb_index_contains(const GtsBBIndex* index, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside);

/* volume[1], area[1] and centroid[3] of the solid. Overlapping parts count once, and buried faces
 * not at all. Holes are spanned by lids, which is a judgement. Without a volume, the centroid is
 * NaN. */
GtsBBStatus gts_bb_index_measure(const GtsBBIndex* index, const GtsBBOptions* options,
                                 double* volume, double* area, double* centroid);

/* As gts_bb_index_closest(), but to the solid's surface: the triangles, less what has solid on both
 * sides or faces a gap of rounding size. Distances are negative inside, and 0 on that surface and
 * only there. Beyond `max_distance` they are INFINITY or -INFINITY. */
GtsBBStatus gts_bb_index_signed_distance(const GtsBBIndex* index, const GtsBBArray* points,
                                         double max_distance, const GtsBBOptions* options,
                                         double* distances, int64_t* ids, double* points_found,
                                         double* barycentric);

/* The generalised winding number of the triangles as they are given, winding[n]: 1 inside a mesh
 * whose triangles turn anticlockwise seen from outside, and 0 outside it. Off the surface it is an
 * exact integer if the mesh is closed and oriented, and good to 1e-9 if up to 1,024 edges are open.
 * Otherwise it is approximate, typically to 0.003 or better. */
GtsBBStatus gts_bb_index_winding_number(const GtsBBIndex* index, const GtsBBArray* points,
                                        const GtsBBOptions* options, double* winding);

/* These give each cell what gts_bb_index_contains() and gts_bb_index_signed_distance() give its
 * point, bit for bit, but sooner. The distances have the `type` GTS_BB_DOUBLE or GTS_BB_FLOAT. */
GtsBBStatus gts_bb_index_contains_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                       const GtsBBOptions* options, uint8_t* inside);
GtsBBStatus gts_bb_index_signed_distance_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                              double max_distance, int32_t type,
                                              const GtsBBOptions* options, void* distances);

/* For every kind of primitive: marks[cell] is 1 if one meets the closed box that reaches half the
 * spacing from the cell's point, as the exact test of gts_bb_index_overlap() has it. */
GtsBBStatus gts_bb_index_overlap_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                      const GtsBBOptions* options, uint8_t* marks);

/* ---- Rays: for triangles ---- */

/* The hit of least t. t[n], ids[n], barycentric[3 n]. */
GtsBBStatus gts_bb_index_raycast(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, double* t, int64_t* ids,
                                 double* barycentric);

/* The same, with the unit normal on the front of each face in normals[3 n]; NaN for a miss. */
GtsBBStatus gts_bb_index_raycast_with_normals(const GtsBBIndex* index, const GtsBBRays* rays,
                                              const GtsBBOptions* options, double* t, int64_t* ids,
                                              double* barycentric, double* normals);

/* hit[n] is 1 if the ray hits anything. */
GtsBBStatus gts_bb_index_raycast_any(const GtsBBIndex* index, const GtsBBRays* rays,
                                     const GtsBBOptions* options, uint8_t* hit);

/* All hits in order of t, with their t and their facing: 1 where the ray enters through a front, -1
 * where it leaves, and 0 where it grazes. Along a whole line through a closed, oriented mesh the
 * facings add up to 0. A crossing through a shared edge or vertex is listed once, under the lowest
 * id; or once for each sheet, if the ray enters or leaves several there. */
GtsBBStatus gts_bb_index_raycast_all(const GtsBBIndex* index, const GtsBBRays* rays,
                                     const GtsBBOptions* options, GtsBBList** list);

/* ---- One point or ray. Each gives the bits of its batch query without options, sooner. ---- */

GtsBBStatus gts_bb_index_closest_one(const GtsBBIndex* index, double x, double y, double z,
                                     double max_distance, double* distance, int64_t* id,
                                     double* point, double* barycentric);
GtsBBStatus gts_bb_index_signed_distance_one(const GtsBBIndex* index, double x, double y, double z,
                                             double max_distance, double* distance, int64_t* id,
                                             double* point, double* barycentric);
GtsBBStatus gts_bb_index_contains_one(const GtsBBIndex* index, double x, double y, double z,
                                      uint8_t* inside);
GtsBBStatus gts_bb_index_winding_number_one(const GtsBBIndex* index, double x, double y, double z,
                                            double* winding);

/* The ray is (x, y, z) + t (dx, dy, dz). */
GtsBBStatus gts_bb_index_raycast_one(const GtsBBIndex* index, double x, double y, double z,
                                     double dx, double dy, double dz, double t_min, double t_max,
                                     double* t, int64_t* id, double* barycentric);
GtsBBStatus gts_bb_index_raycast_any_one(const GtsBBIndex* index, double x, double y, double z,
                                         double dx, double dy, double dz, double t_min,
                                         double t_max, uint8_t* hit);

/* ---- Overlap. Touching counts. Each row of a list is in order of id, and has no values. ---- */

typedef enum GtsBBTest {
    GTS_BB_TEST_BOXES = 0, /* compare bounding boxes */
    GTS_BB_TEST_EXACT = 1  /* compare the primitives themselves, without rounding */
} GtsBBTest;

/* The primitives that overlap each box. A box may have infinite or huge sides. An inverted one
 * overlaps nothing. `test` is a GtsBBTest. */
GtsBBStatus gts_bb_index_overlap(const GtsBBIndex* index, const GtsBBArray* boxes, int32_t test,
                                 const GtsBBOptions* options, GtsBBList** list);

/* Row i lists the primitives of `other` that overlap primitive i of `index`. */
GtsBBStatus gts_bb_index_pairs(const GtsBBIndex* index, const GtsBBIndex* other, int32_t test,
                               const GtsBBOptions* options, GtsBBList** list);

/* Row i lists the primitives j > i that overlap primitive i. The exact test needs triangles, and
 * leaves out those that meet only in a vertex or an edge that they share. */
GtsBBStatus gts_bb_index_self_pairs(const GtsBBIndex* index, int32_t test,
                                    const GtsBBOptions* options, GtsBBList** list);

/* The same two, for the pairs whose boxes, or which themselves, are no farther apart than `margin`.
 * With a margin above 0, the exact test takes every kind of primitive, and lists neighbours too. */
GtsBBStatus gts_bb_index_pairs_with_margin(const GtsBBIndex* index, const GtsBBIndex* other,
                                           int32_t test, double margin, const GtsBBOptions* options,
                                           GtsBBList** list);
GtsBBStatus gts_bb_index_self_pairs_with_margin(const GtsBBIndex* index, int32_t test,
                                                double margin, const GtsBBOptions* options,
                                                GtsBBList** list);

/* ---- Collision: for every kind of primitive. Each pose is a query row, and places `other` in the
 * coordinates of `index`; `other` must not then hold boxes. If `poses` is NULL there is one row,
 * for the two as they lie. Results are those of comparing every pair on the moved vertices. ---- */

/* collides[n] is 1 if any two primitives meet or touch, which is decided exactly, or are within
 * `margin`. A part within the other's solid counts too, as the option `solid` says. */
GtsBBStatus gts_bb_index_collides(const GtsBBIndex* index, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides);

/* The nearest pair of primitives within `max_distance`: distances[n], ids[n], other_ids[n], and
 * their nearest points[3 n] and other_points[3 n], both in the coordinates of `index`. The distance
 * is 0 only if the two meet, and both points are then a common one. Ties go to the lowest id, and
 * then to the lowest other id. A part within the other has the distance 0, at one of its points. */
GtsBBStatus gts_bb_index_clearance(const GtsBBIndex* index, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points);

/* The same, but it may stop at a pair whose distance is within `tolerance` of the least. That ends
 * the search between parallel faces, and at the first pair that meets. */
GtsBBStatus gts_bb_index_clearance_with_tolerance(const GtsBBIndex* index, const GtsBBIndex* other,
                                                  const GtsBBPoses* poses, double max_distance,
                                                  double tolerance, const GtsBBOptions* options,
                                                  double* distances, int64_t* ids,
                                                  int64_t* other_ids, double* points,
                                                  double* other_points);

/* The depth of the clash of two solids: the greatest sum of a point's distances to the two
 * surfaces, over all points in both. It lies from lower[n] to upper[n], which are at most
 * `tolerance` apart. A sheet's points are in it. points[3 n] has the sum `lower`, and is NaN if
 * there is no point in both. A tolerance of 0 means 1e-4 of the narrower part's width, which is the
 * middle side of its box. Any other under about 1e-12 times the largest coordinate is
 * GTS_BB_ERROR_LIMIT. */
GtsBBStatus gts_bb_index_penetration(const GtsBBIndex* index, const GtsBBIndex* other,
                                     const GtsBBPoses* poses, double tolerance,
                                     const GtsBBOptions* options, double* lower, double* upper,
                                     double* points);

/* shifts[3 n] moves `other` so that the two at most touch, as they do after no shorter move in that
 * direction. It is 0 if they do already. For convex parts it is within `tolerance` of the shortest.
 * The tolerance is that of gts_bb_index_penetration(). */
GtsBBStatus gts_bb_index_separation(const GtsBBIndex* index, const GtsBBIndex* other,
                                    const GtsBBPoses* poses, double tolerance,
                                    const GtsBBOptions* options, double* shifts);

/* Moves `other` from each of `starts` to the same row of `ends`: as t goes from 0 to 1, its origin
 * moves in a straight line, and it turns about that evenly by the shorter way. t[n] is no later
 * than the first moment at which the two are within `margin`, and at t they are within margin +
 * tolerance. It is INFINITY for a free path. The other outputs are those of clearance, at t. A
 * tolerance of 0 means 1e-6 of the narrower part's width. Poses that differ by more than a turn and
 * a shift are GTS_BB_ERROR_GEOMETRY. */
GtsBBStatus gts_bb_index_sweep(const GtsBBIndex* index, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points);

/* The same, for the first moment at which gts_bb_scene_clashes_deeper_than() would list the pair.
 * A part that rests on the other can then be lifted off it, or slid along it. */
GtsBBStatus gts_bb_index_sweep_deeper_than(const GtsBBIndex* index, const GtsBBIndex* other,
                                           const GtsBBPoses* starts, const GtsBBPoses* ends,
                                           double depth, double tolerance,
                                           const GtsBBOptions* options, double* t, int64_t* ids,
                                           int64_t* other_ids, double* points,
                                           double* other_points);

/* ---- Curves: for triangles. Flipped faces and cracks are made good, so closed meshes give closed
 * curves. ---- */

/* The solid's outline on the planes dot(normal, p) = offset, in order of plane. `normal` is 3
 * doubles, and `offsets` has one number in each row. A plane acts as if it lay just beyond its
 * offset. Seen from where the normal points, outer loops turn anticlockwise, and holes clockwise.
 */
GtsBBStatus gts_bb_index_section(const GtsBBIndex* index, const double* normal,
                                 const GtsBBArray* offsets, const GtsBBOptions* options,
                                 GtsBBCurves** curves);

/* The curves along which the two cross, in the coordinates of `index`. `pose` is NULL or has one
 * matrix. `other` acts as if it were shifted by a vanishing step along x, then y, then z. */
GtsBBStatus gts_bb_index_intersection(const GtsBBIndex* index, const GtsBBIndex* other,
                                      const GtsBBPoses* pose, const GtsBBOptions* options,
                                      GtsBBCurves** curves);

/* ---- Mesh against mesh: from the triangles of `index` to any kind of `other`. For a symmetric
 * measure, ask both ways. If either is empty the distances are NaN, and the ids -1. ---- */

typedef struct GtsBBDistanceStats {
    double min, max;          /* over the samples */
    double mean, rms, stddev; /* weighted by area; all five are NaN if there is no area */
    double area;
    uint64_t samples;
} GtsBBDistanceStats;

/* Samples each triangle evenly, at most `spacing` apart. More than 2^32 samples is
 * GTS_BB_ERROR_LIMIT. `stats` must not be NULL. */
GtsBBStatus gts_bb_index_distance_stats(const GtsBBIndex* index, const GtsBBIndex* other,
                                        double spacing, const GtsBBOptions* options,
                                        GtsBBDistanceStats* stats);

typedef struct GtsBBHausdorff {
    double lower, upper; /* the true distance lies between these */
    double point[3];     /* a point of `index` that is at least `lower` from `other` */
    int64_t id;          /* the triangle it lies on */
    int64_t other_id;    /* the primitive nearest to it */
} GtsBBHausdorff;

/* The greatest distance from any point of `index` to `other`, with upper - lower <= `tolerance`.
 * A tolerance under about 1e-12 times the largest coordinate is GTS_BB_ERROR_LIMIT. `result` must
 * not be NULL. */
GtsBBStatus gts_bb_index_hausdorff(const GtsBBIndex* index, const GtsBBIndex* other,
                                   double tolerance, const GtsBBOptions* options,
                                   GtsBBHausdorff* result);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* GTS_BBOX_INDEX_H */
