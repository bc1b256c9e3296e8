/* gts-bbox: robots and other jointed parts. The rules at the top of <gts-bbox/index.h> hold here
 * too.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * A mechanism is a tree of links. A link's pose is its parent's, times its origin, times its
 * joint's motion about or along its axis. A configuration has a number for each joint that moves,
 * in the order of the links: an angle in radians, or a length. Each row of `q` is one
 * configuration.
 *
 * Any number of threads may query one mechanism; an edit needs it to itself. A failed edit leaves
 * it as it was.
 */
#ifndef GTS_BBOX_MECHANISM_H
#define GTS_BBOX_MECHANISM_H

#include <gts-bbox/scene.h>

#ifdef __cplusplus
extern "C" {
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

#define GTS_BB_MAX_LINKS 10000

typedef struct GtsBBMechanism GtsBBMechanism;

typedef enum GtsBBJoint {
    GTS_BB_JOINT_REVOLUTE = 0,
    GTS_BB_JOINT_PRISMATIC = 1,
    GTS_BB_JOINT_FIXED = 2
} GtsBBJoint;

/* Makes `*mechanism`, for gts_bb_mechanism_free(). Each array has a row for each link, in any
 * order: its parent or -1, a rigid origin, an axis of any length, and a GtsBBJoint. Without
 * `kinds`, all joints are revolute. The links have no geometry yet. */
GtsBBStatus gts_bb_mechanism_new(const GtsBBArray* parents, const GtsBBPoses* origins,
                                 const GtsBBArray* axes, const GtsBBArray* kinds,
                                 GtsBBMechanism** mechanism);

/* NULL is ignored. */
void gts_bb_mechanism_free(GtsBBMechanism* mechanism);

/* The number of links, and of the joints that move. Both are 0 for NULL. */
size_t gts_bb_mechanism_count(const GtsBBMechanism* mechanism);
size_t gts_bb_mechanism_joint_count(const GtsBBMechanism* mechanism);

/* Gives a link its geometry, in its own coordinates; or none, if `index` is NULL. The index is
 * shared as in gts_bb_scene_add(). */
GtsBBStatus gts_bb_mechanism_set_link(GtsBBMechanism* mechanism, int64_t link,
                                      const GtsBBIndex* index);

/* Leaves these pairs out of all later queries, as a link and its parent always are. Each row is two
 * links. */
GtsBBStatus gts_bb_mechanism_ignore(GtsBBMechanism* mechanism, const GtsBBArray* pairs);

/* For each row, a row-major matrix of 4 by 4 for each link. */
GtsBBStatus gts_bb_mechanism_poses(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                                   const GtsBBOptions* options, double* matrices);

/* ---- Queries. Each is that of an index, for the links among themselves and against `scene`, which
 * may be NULL. `ids` and `points` are on links[n]. The others are on other_links[n] or on parts[n],
 * and the one of those two that does not apply is -1. Points are in the scene's coordinates. ----
 */

GtsBBStatus gts_bb_mechanism_collides(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                                      const GtsBBScene* scene, double margin,
                                      const GtsBBOptions* options, uint8_t* collides);

GtsBBStatus gts_bb_mechanism_clearance(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                                       const GtsBBScene* scene, double max_distance,
                                       double tolerance, const GtsBBOptions* options,
                                       double* distances, int64_t* ids, int64_t* other_ids,
                                       double* points, double* other_points, int64_t* parts,
                                       int64_t* links, int64_t* other_links);

/* Along the straight line in joint space from each of `starts` to the same row of `ends`. */
GtsBBStatus gts_bb_mechanism_sweep(const GtsBBMechanism* mechanism, const GtsBBArray* starts,
                                   const GtsBBArray* ends, const GtsBBScene* scene, double margin,
                                   double tolerance, const GtsBBOptions* options, double* t,
                                   int64_t* ids, int64_t* other_ids, double* points,
                                   double* other_points, int64_t* parts, int64_t* links,
                                   int64_t* other_links);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* GTS_BBOX_MECHANISM_H */
