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
 *            gts_bb_index_free() need it to themselves.
 * Results    They are the same, bit for bit, on every CPU and thread count. Ids count primitives
 *            from 0, in the order given. Ties go to the lowest id.
 * No result  A query row that finds nothing gives id -1, distance or t INFINITY, NaN coordinates,
 *            flag 0, or an empty list. So does a row that holds a NaN, an infinity or a number
 *            beyond GTS_BB_MAX_COORDINATE, except that its distance, t or winding number is NaN.
 *            Neither is an error.
 */
#ifndef GTS_BBOX_INDEX_H
#define GTS_BBOX_INDEX_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these headers. gts_bb_version() gives that of the library in use. */
#define GTS_BBOX_MAJOR_VERSION 1
#define GTS_BBOX_MINOR_VERSION 1
#define GTS_BBOX_MICRO_VERSION 0

/* Whether the headers are of that version or a later one. */
#define GTS_BBOX_CHECK_VERSION(major, minor, micro)                                               \
    (GTS_BBOX_MAJOR_VERSION * 1000000 + GTS_BBOX_MINOR_VERSION * 1000 + GTS_BBOX_MICRO_VERSION >= \
     (major)*1000000 + (minor)*1000 + (micro))

/* Limits. An index also takes at most 2^32 - 1 vertices. */
#define GTS_BB_MAX_PRIMITIVES 500000000
#define GTS_BB_MAX_COORDINATE 1e100

typedef enum GtsBBStatus {
    GTS_BB_OK = 0,
    GTS_BB_ERROR_ARGUMENT = 1, /* a NULL, or a bad type, stride or parameter */
    GTS_BB_ERROR_GEOMETRY = 2, /* a bad coordinate, vertex index or box */
    GTS_BB_ERROR_LIMIT = 3,    /* a size beyond the limits, or one that overflows */
    GTS_BB_ERROR_KIND = 4,     /* the query needs another kind of primitive */
    GTS_BB_ERROR_MEMORY = 5,
    GTS_BB_ERROR_CANCELLED = 6 /* by the progress function */
} GtsBBStatus;

/* The message of this thread's latest failure, or "". It belongs to the library, and lasts until
 * this thread's next failure. */
const char* gts_bb_last_error(void);

/* The library's version, such as "1.1.0". The string is static. */
const char* gts_bb_version(void);

/* ---- Inputs ---- */

typedef enum GtsBBType {
    GTS_BB_DOUBLE = 1, /* for coordinates */
    GTS_BB_FLOAT = 2,
    GTS_BB_INT32 = 3, /* for vertex indices */
    GTS_BB_UINT32 = 4,
    GTS_BB_INT64 = 5,
    GTS_BB_UINT64 = 6
} GtsBBType;

/* Rows of numbers, which need no alignment. A point is x y z. A box is its low corner and then its
 * high one. A triangle is three vertex indices, and a segment two. */
typedef struct GtsBBArray {
    const void* data;
    size_t count;  /* rows */
    size_t stride; /* bytes from one row to the next, at least a row's size; 0 if packed */
    int32_t type;  /* a GtsBBType */
} GtsBBArray;

/* Called on the calling thread: some 50 times a second, and with done == total at the end.
 * Return nonzero to cancel the call, which then ends within 0.2 s. It may query the index, unless
 * that is being refitted. */
typedef int (*GtsBBProgressFunc)(size_t done, size_t total, void* data);

/* The front of a triangle is the side from which its corners turn anticlockwise. */
typedef enum GtsBBCull {
    GTS_BB_CULL_NONE = 0,
    GTS_BB_CULL_BACK = 1, /* rays hit only fronts */
    GTS_BB_CULL_FRONT = 2 /* rays hit only backs */
} GtsBBCull;

/* What makes a signed distance negative. */
typedef enum GtsBBSign {
    GTS_BB_SIGN_SOLID = 0, /* being inside, as gts_bb_index_contains() has it */
    GTS_BB_SIGN_NORMAL = 1 /* being behind the nearest face, edge or corner; for open surfaces */
} GtsBBSign;

/* Row-major matrices m, each of which places a vertex p at
 *     ((m[i][0] p[0] + m[i][1] p[1]) + m[i][2] p[2]) + m[i][3]    for i = 0, 1, 2,
 * in doubles and with nothing fused. A matrix that is not a rotation and a shift, to within 1e-5,
 * is GTS_BB_ERROR_GEOMETRY. */
typedef struct GtsBBPoses {
    uint32_t size;       /* sizeof (GtsBBPoses) */
    uint32_t rows;       /* of each matrix: 3 or 4. It has 4 columns. */
    GtsBBArray matrices; /* a row of this array is a whole matrix */
} GtsBBPoses;

/* Start from GTS_BB_OPTIONS_INIT. Later releases add fields at the end, with 0 as their default.
 * Setting a field that a function cannot honour is GTS_BB_ERROR_ARGUMENT. */
typedef struct GtsBBOptions {
    uint32_t size; /* sizeof (GtsBBOptions) */
    /* The most threads to use. 0 means the CPUs in the affinity mask, capped by GTS_BBOX_THREADS
     * or else by OMP_NUM_THREADS. Small batches use fewer. */
    uint32_t threads;
    GtsBBProgressFunc progress; /* may be NULL */
    void* progress_data;

    /* The fields from here on are new in 1.1. */

    /* One double or float for each query row: its own max_distance, radius, margin or t_max. The
     * lesser of that and the function's own counts. NaN makes the row unusable. */
    const GtsBBArray* limits;
    /* One integer for each query row: the id of a primitive that the row ignores, or -1. It is for
     * closest, nearest, within, overlap and rays. */
    const GtsBBArray* skip;
    int32_t cull; /* a GtsBBCull, for rays */
    /* If nonzero, builds and refits call `progress` too, with a total of 1. Queries always do. */
    int32_t build_progress;
    /* For building from triangles: vertices that are no farther apart than this become the first of
     * them, for all queries. They stay one vertex in a refit. */
    double weld;
    const GtsBBPoses* pose; /* one pose that places `other`, for gts_bb_index_pairs() */
    int32_t solid;          /* nonzero if gts_bb_index_collides() counts a part inside the other */
    int32_t sign;           /* a GtsBBSign, for signed distances */
} GtsBBOptions;

#define GTS_BB_OPTIONS_INIT \
    { sizeof(GtsBBOptions), 0, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0 }

/* ---- Results of varying length ---- */

/* Row i holds the entries from offsets[i] up to offsets[i + 1]. Only the library makes these. */
typedef struct GtsBBList {
    size_t count;           /* rows */
    const int64_t* offsets; /* count + 1 */
    const int64_t* ids;     /* offsets[count] */
    const double* values;   /* the distance or t of each id; NULL if the query has none */
    const int8_t* facings;  /* for gts_bb_index_all_hits(); otherwise NULL */
} GtsBBList;

/* Frees a list, which is independent of its index. NULL is ignored. */
void gts_bb_list_free(GtsBBList* list);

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

/* NULL is ignored. */
void gts_bb_index_free(GtsBBIndex* index);

/* Moves the vertices, points or boxes: `coordinates` has as many rows as the index was built from.
 * If neighbours have drifted so far apart that queries would slow down, the tree is built anew. A
 * failure leaves the index as it was. Once the coordinates are in, the call succeeds: cancelling
 * it, or a lack of memory, then only puts off that rebuilding until the next refit. */
GtsBBStatus gts_bb_index_refit(GtsBBIndex* index, const GtsBBArray* coordinates,
                               const GtsBBOptions* options);

/* The number of primitives, and the bytes that the index holds. Both are 0 for NULL. */
size_t gts_bb_index_count(const GtsBBIndex* index);
size_t gts_bb_index_bytes(const GtsBBIndex* index);

/* The box around all primitives. bounds[6] is NaN for an empty index. */
GtsBBStatus gts_bb_index_bounds(const GtsBBIndex* index, double* bounds);

/* ---- Distance: for every kind of primitive. Boxes are solid. ---- */

/* The nearest primitive within `max_distance`, which may be INFINITY.
 * distances[n], ids[n], closest[3 n], barycentric[3 n]. The last holds the weights of the
 * primitive's corners in the closest point, padded with zeros; all zeros for a box. */
GtsBBStatus gts_bb_index_closest(const GtsBBIndex* index, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* closest,
                                 double* barycentric);

/* The `k` nearest within `max_distance`, nearest first. distances[k n], ids[k n]. */
GtsBBStatus gts_bb_index_nearest(const GtsBBIndex* index, const GtsBBArray* points, size_t k,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids);

/* All primitives no farther than `radius`, nearest first, with their distances. */
GtsBBStatus gts_bb_index_within(const GtsBBIndex* index, const GtsBBArray* points, double radius,
                                const GtsBBOptions* options, GtsBBList** list);

/* ---- Inside and outside: for triangles. Vertices with equal coordinates count as one. ---- */

/* closed[1] is 1 if every edge is used an even number of times. */
GtsBBStatus gts_bb_index_is_closed(const GtsBBIndex* index, uint8_t* closed);

/* How the inside is defined. */
typedef enum GtsBBRule {
    GTS_BB_RULE_CLOSED = 0,  /* the union of closed shells, less their cavities */
    GTS_BB_RULE_NESTING = 1, /* the same, with an unclearly oriented shell taken for a cavity */
    GTS_BB_RULE_PARITY = 2,  /* behind an odd number of faces, as the mesh cannot be oriented */
    GTS_BB_RULE_WINDING = 3  /* where the winding number is beyond +-1/2, as the mesh has holes */
} GtsBBRule;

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
    const char* reason;          /* the rule in words; the string is static */
    int32_t is_exact;            /* 1 if the inside is exact, and 0 if it is a judgement */
} GtsBBReport;

/* What was found in working out the solid. `report` must not be NULL. */
GtsBBStatus gts_bb_index_inspect(const GtsBBIndex* index, const GtsBBOptions* options,
                                 GtsBBReport* report);

/* inside[n] is 1 inside the solid or on a triangle. The solid is worked out on first use: flipped
 * faces are turned round, double-sided ones count once, and cracks of rounding size are closed.
 * Overlapping shells are a union, and an inside-out shell within another is a cavity. With holes,
 * inside is where the winding number is then beyond +-1/2. */
GtsBBStatus gts_bb_index_contains(const GtsBBIndex* index, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside);

/* As gts_bb_index_closest(), but distances are negative inside, and 0 on the surface and only
 * there. Beyond `max_distance` they are INFINITY or -INFINITY. */
GtsBBStatus gts_bb_index_signed_distance(const GtsBBIndex* index, const GtsBBArray* points,
                                         double max_distance, const GtsBBOptions* options,
                                         double* distances, int64_t* ids, double* closest,
                                         double* barycentric);

/* The generalised winding number of the triangles as they are given, winding[n]: 1 inside a mesh
 * whose triangles turn anticlockwise seen from outside, and 0 outside it. Off the surface it is an
 * exact integer if the mesh is closed and oriented, and good to 1e-9 if up to 1,024 edges are open.
 * Otherwise it is approximate, typically to 0.003 or better. */
GtsBBStatus gts_bb_index_winding_number(const GtsBBIndex* index, const GtsBBArray* points,
                                        const GtsBBOptions* options, double* winding);

/* Cell [i][j][k] lies at origin + (first + (i, j, k)) * spacing, and k runs fastest in memory.
 * `first` is 0, unless this is one block of a larger grid. */
typedef struct GtsBBGrid {
    uint32_t size; /* sizeof (GtsBBGrid) */
    double origin[3];
    double spacing[3]; /* more than 0 */
    size_t shape[3];
    int64_t first[3];
} GtsBBGrid;

/* These give each cell what gts_bb_index_contains() and gts_bb_index_signed_distance() give its
 * point, bit for bit, but sooner. The distances have the `type` GTS_BB_DOUBLE or GTS_BB_FLOAT. */
GtsBBStatus gts_bb_index_contains_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                       const GtsBBOptions* options, uint8_t* inside);
GtsBBStatus gts_bb_index_signed_distance_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                              double max_distance, int32_t type,
                                              const GtsBBOptions* options, void* distances);

/* ---- Rays: for triangles ---- */

typedef enum GtsBBRayForm {
    GTS_BB_DIRECTIONS = 0, /* the points origin + t target */
    GTS_BB_END_POINTS = 1  /* the points origin + t (target - origin) */
} GtsBBRayForm;

/* Triangles are hit from either side, edges and corners included, so no ray slips through a mesh.
 * A ray misses a triangle that is degenerate or in whose plane it lies. A ray of no length misses
 * everything. */
typedef struct GtsBBRays {
    GtsBBArray origins;
    GtsBBArray targets; /* as many rows as `origins` */
    double t_min;       /* hits have t_min <= t <= t_max; either may be infinite */
    double t_max;
    int32_t form; /* a GtsBBRayForm */
} GtsBBRays;

/* Rays with t from 0 up, and segments with t from 0 to 1. */
GtsBBRays gts_bb_rays(GtsBBArray origins, GtsBBArray directions);
GtsBBRays gts_bb_segments(GtsBBArray starts, GtsBBArray ends);

/* The hit of least t. t[n], ids[n], barycentric[3 n]. */
GtsBBStatus gts_bb_index_first_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                   const GtsBBOptions* options, double* t, int64_t* ids,
                                   double* barycentric);

/* hit[n] is 1 if the ray hits anything. */
GtsBBStatus gts_bb_index_any_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, uint8_t* hit);

/* All hits in order of t, with their t and their facing: 1 where the ray enters through a front, -1
 * where it leaves, and 0 where it grazes. Along a whole line through a closed, oriented mesh the
 * facings add up to 0. A crossing through a shared edge or vertex is listed once, under the lowest
 * id; or once for each sheet, if the ray enters or leaves several there. */
GtsBBStatus gts_bb_index_all_hits(const GtsBBIndex* index, const GtsBBRays* rays,
                                  const GtsBBOptions* options, GtsBBList** list);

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

/* ---- Collision: for every kind of primitive. Each pose is a query row, and places `other` in the
 * coordinates of `index`; `other` must not then hold boxes. If `poses` is NULL there is one row,
 * for the two as they lie. Results are those of comparing every pair on the moved vertices. ---- */

/* collides[n] is 1 if any two primitives meet or touch, which is decided exactly, or are closer
 * than `margin`. With the option `solid`, a part wholly inside the other's triangles counts too. */
GtsBBStatus gts_bb_index_collides(const GtsBBIndex* index, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides);

/* The nearest pair of primitives within `max_distance`: distances[n], ids[n], other_ids[n], and
 * their nearest points[3 n] and other_points[3 n], both in the coordinates of `index`. The distance
 * is 0 only if the two meet, and both points are then a common one. Ties go to the lowest id, and
 * then to the lowest other id. */
GtsBBStatus gts_bb_index_clearance(const GtsBBIndex* index, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points);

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

#ifdef __cplusplus
}
#endif

#endif /* GTS_BBOX_INDEX_H */
