/* gts-bbox: many placed parts. The rules at the top of <gts-bbox/index.h> hold here too.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * A part is an index in a pose. Every result is that of trying each part on its moved vertices, and
 * ties go to the lowest part. Any number of threads may query one scene; an edit needs it to
 * itself. A failed edit leaves the scene as it was. An array of `parts` has one integer in each
 * row, and an id that is not in the scene is GTS_BB_ERROR_ARGUMENT.
 */
#ifndef GTS_BBOX_SCENE_H
#define GTS_BBOX_SCENE_H

#include <gts-bbox/index.h>

#ifdef __cplusplus
extern "C" {
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

#define GTS_BB_MAX_PARTS 100000000

typedef struct GtsBBScene GtsBBScene;

/* Makes an empty `*scene`, for gts_bb_scene_free(). */
GtsBBStatus gts_bb_scene_new(GtsBBScene** scene);

/* NULL is ignored. */
void gts_bb_scene_free(GtsBBScene* scene);

/* The number of parts, and the bytes that the scene holds beyond its indexes. Both are 0 for NULL.
 */
size_t gts_bb_scene_count(const GtsBBScene* scene);
size_t gts_bb_scene_bytes(const GtsBBScene* scene);

/* ---- Edits ---- */

/* Adds a part for each pose, or one as it lies if `poses` is NULL, and gives their ids in parts[n].
 * Ids count from 0, and are never used again. The index is shared and not copied. It must not hold
 * boxes. It may be freed, but not refitted while a part uses it. */
GtsBBStatus gts_bb_scene_add(GtsBBScene* scene, const GtsBBIndex* index, const GtsBBPoses* poses,
                             int64_t* parts);

/* Gives each part the pose of its row. */
GtsBBStatus gts_bb_scene_move(GtsBBScene* scene, const GtsBBArray* parts, const GtsBBPoses* poses);

GtsBBStatus gts_bb_scene_remove(GtsBBScene* scene, const GtsBBArray* parts);

/* Leaves these pairs out of all later clashes. Each row is two parts. */
GtsBBStatus gts_bb_scene_ignore(GtsBBScene* scene, const GtsBBArray* pairs);

/* ---- Reading back ---- */

/* The ids of all parts, in rising order, in parts[gts_bb_scene_count()]. */
GtsBBStatus gts_bb_scene_parts(const GtsBBScene* scene, int64_t* parts);

/* The pose of each of `parts`, as row-major matrices[16 n]. */
GtsBBStatus gts_bb_scene_poses(const GtsBBScene* scene, const GtsBBArray* parts, double* matrices);

/* A new handle of the part's index, for gts_bb_index_free(). Nothing is copied, and no handle of an
 * index can be refitted while there is another. */
GtsBBStatus gts_bb_scene_index(const GtsBBScene* scene, int64_t part, GtsBBIndex** index);

/* ---- Clashes. Each row of the list is two parts i < j, and the rows are in order. Unless `parts`
 * is NULL, only pairs with one of those count. They honour the option `solid`. ---- */

/* The pairs for which gts_bb_index_collides() holds. */
GtsBBStatus gts_bb_scene_clashes(const GtsBBScene* scene, const GtsBBArray* parts, double margin,
                                 const GtsBBOptions* options, GtsBBList** list);

/* Those of them whose depth is more than `depth`. One that is less than 1% more may go either way,
 * as may one under about 1e-12 times the largest coordinate. Thin walls hide nothing: a part that
 * passes through a wall and reaches more than `depth` beyond it on both sides is listed too, and so
 * is a copy in the same place. */
GtsBBStatus gts_bb_scene_clashes_deeper_than(const GtsBBScene* scene, const GtsBBArray* parts,
                                             double depth, const GtsBBOptions* options,
                                             GtsBBList** list);

/* The pairs of one of `parts` and one of `against`. NULL stands for all parts in either. A negative
 * `deeper_than` asks for collisions within `margin`; any other needs a margin of 0. */
GtsBBStatus gts_bb_scene_clashes_against(const GtsBBScene* scene, const GtsBBArray* parts,
                                         const GtsBBArray* against, double margin,
                                         double deeper_than, const GtsBBOptions* options,
                                         GtsBBList** list);

/* Those of an index, for each row of two parts. The shift is for the second of the two. */
GtsBBStatus gts_bb_scene_penetration(const GtsBBScene* scene, const GtsBBArray* pairs,
                                     double tolerance, const GtsBBOptions* options, double* lower,
                                     double* upper, double* points);
GtsBBStatus gts_bb_scene_separation(const GtsBBScene* scene, const GtsBBArray* pairs,
                                    double tolerance, const GtsBBOptions* options, double* shifts);

/* ---- Queries. Each is that of an index, but ids count within a part, which parts[n] names; -1
 * where there is none. They do not take the option `skip`. Rays and `contains` see only triangles.
 * ---- */

GtsBBStatus gts_bb_scene_closest(const GtsBBScene* scene, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* points_found,
                                 double* barycentric, int64_t* parts);

/* Whether each point is in the solid of any part. */
GtsBBStatus gts_bb_scene_contains(const GtsBBScene* scene, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside);

GtsBBStatus gts_bb_scene_raycast(const GtsBBScene* scene, const GtsBBRays* rays,
                                 const GtsBBOptions* options, double* t, int64_t* ids,
                                 double* barycentric, int64_t* parts);

/* The normals are those of the moved vertices. */
GtsBBStatus gts_bb_scene_raycast_with_normals(const GtsBBScene* scene, const GtsBBRays* rays,
                                              const GtsBBOptions* options, double* t, int64_t* ids,
                                              double* barycentric, double* normals, int64_t* parts);

GtsBBStatus gts_bb_scene_collides(const GtsBBScene* scene, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides);

/* `tolerance` is that of gts_bb_index_clearance_with_tolerance(), and may be 0. */
GtsBBStatus gts_bb_scene_clearance(const GtsBBScene* scene, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance, double tolerance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points,
                                   int64_t* parts);

GtsBBStatus gts_bb_scene_sweep(const GtsBBScene* scene, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points, int64_t* parts);

GtsBBStatus gts_bb_scene_sweep_deeper_than(const GtsBBScene* scene, const GtsBBIndex* other,
                                           const GtsBBPoses* starts, const GtsBBPoses* ends,
                                           double depth, double tolerance,
                                           const GtsBBOptions* options, double* t, int64_t* ids,
                                           int64_t* other_ids, double* points, double* other_points,
                                           int64_t* parts);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* GTS_BBOX_SCENE_H */
