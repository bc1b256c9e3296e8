/* gts-bbox: the errors, inputs, options and lists that all queries share. Include
 * <gts-bbox/index.h>, which has the rules for them.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#ifndef GTS_BBOX_TYPES_H
#define GTS_BBOX_TYPES_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

/* The version of these headers. gts_bb_version() gives that of the library in use. */
#define GTS_BBOX_MAJOR_VERSION 1
#define GTS_BBOX_MINOR_VERSION 3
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
    GTS_BB_ERROR_CANCELLED = 6, /* by the progress function */
    GTS_BB_ERROR_FILE = 7,      /* the system could not read or write a file */
    GTS_BB_ERROR_FORMAT = 8     /* a file is damaged, of a later format, or no index at all */
} GtsBBStatus;

/* The message of this thread's latest failure, or "". It belongs to the library, and lasts until
 * this thread's next failure. */
const char* gts_bb_last_error(void);

/* The library's version, such as "1.3.0". The string is static. */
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
 * that is being refitted. It must return, or throw a C++ exception: where a language raises errors
 * by longjmp, as Ruby, R and Lua do, catch them and return nonzero. */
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

/* When a part that lies within another collides with it. */
typedef enum GtsBBSolid {
    GTS_BB_SOLID_OUTWARD = 0, /* unless the outer one faces inward, as a room does */
    GTS_BB_SOLID_ALWAYS = 1,  /* any other positive number means this too */
    GTS_BB_SOLID_NEVER = -1   /* only the surfaces are compared */
} GtsBBSolid;

/* Row-major matrices m, each of which places a vertex p at
 *     ((m[i][0] p[0] + m[i][1] p[1]) + m[i][2] p[2]) + m[i][3]    for i = 0, 1, 2,
 * in doubles and with nothing fused. A matrix may scale, shear and mirror. One that is singular,
 * not finite or transposed is GTS_BB_ERROR_GEOMETRY. */
typedef struct GtsBBPoses {
    uint32_t size;       /* sizeof (GtsBBPoses) */
    uint32_t rows;       /* of each matrix: 3 or 4. It has 4 columns. */
    GtsBBArray matrices; /* a row of this array is a whole matrix */
} GtsBBPoses;

/* Start from GTS_BB_OPTIONS_INIT. Later releases may add fields, with 0 as their default.
 * Setting a field that a function cannot honour is GTS_BB_ERROR_ARGUMENT. */
typedef struct GtsBBOptions {
    uint32_t size; /* sizeof (GtsBBOptions) */
    /* The most threads to use. 0 means the CPUs that the process may use, capped by
     * GTS_BBOX_THREADS or else by OMP_NUM_THREADS. Small batches use fewer. */
    uint32_t threads;
    GtsBBProgressFunc progress; /* may be NULL */
    void* progress_data;

    /* One double or float for each query row: its own max_distance, radius, margin or t_max. The
     * function's own caps them, but a margin of 0 caps nothing. NaN makes the row unusable. */
    const GtsBBArray* limits;
    /* One integer for each query row: the id of a primitive that the row ignores, or -1. With k
     * times as many, each row ignores the next k. It is for closest, nearest, within, overlap and
     * rays. */
    const GtsBBArray* skip;
    int32_t cull; /* a GtsBBCull, for rays */
    /* If nonzero, builds and refits call `progress` too, with a total of 1. Queries always do. */
    int32_t build_progress;
    /* For building from triangles: vertices that are no farther apart than this become the first of
     * them, for all queries. They stay one vertex in a refit. */
    double weld;
    const GtsBBPoses* pose; /* one pose that places `other`, for gts_bb_index_pairs() */
    int32_t solid;          /* a GtsBBSolid, for collisions, clashes, sweeps and separations */
    int32_t sign;           /* a GtsBBSign, for signed distances */
} GtsBBOptions;

#define GTS_BB_OPTIONS_INIT \
    { sizeof(GtsBBOptions), 0, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0 }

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

/* Cell [i][j][k] lies at origin + (first + (i, j, k)) * spacing, and k runs fastest in memory.
 * `first` is 0, unless this is one block of a larger grid. */
typedef struct GtsBBGrid {
    uint32_t size; /* sizeof (GtsBBGrid) */
    double origin[3];
    double spacing[3]; /* of either sign, but not 0 */
    size_t shape[3];
    int64_t first[3];
} GtsBBGrid;

/* ---- Results of varying length ---- */

/* Row i holds the entries from offsets[i] up to offsets[i + 1]. Only the library makes these. */
typedef struct GtsBBList {
    size_t count;           /* rows */
    const int64_t* offsets; /* count + 1 */
    const int64_t* ids;     /* offsets[count] */
    const double* values;   /* the distance or t of each id; NULL if the query has none */
    const int8_t* facings;  /* for gts_bb_index_raycast_all(); otherwise NULL */
} GtsBBList;

/* Frees a list, which is independent of its index. NULL is ignored. */
void gts_bb_list_free(GtsBBList* list);

/* Curve i has the points from offsets[i] up to offsets[i + 1]. A closed one does not repeat its
 * first point. Only the library makes these. */
typedef struct GtsBBCurves {
    size_t count;           /* curves */
    const int64_t* offsets; /* count + 1 */
    const double* points;   /* 3 offsets[count] */
    const uint8_t* closed;  /* count */
    const int64_t* planes;  /* count, for a section; otherwise NULL */
    /* For each point, the face of the segment that starts there; -1 at the end of an open curve. */
    const int64_t* ids;
    const int64_t* other_ids; /* the same for the other mesh of an intersection; otherwise NULL */
} GtsBBCurves;

/* Frees curves, which are independent of their index. NULL is ignored. */
void gts_bb_curves_free(GtsBBCurves* curves);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* GTS_BBOX_TYPES_H */
