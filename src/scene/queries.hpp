// The queries of a scene. Each has the signature of that for one part, so that the API has a single
// body for both. Ties go to the lowest part.
#pragma once

#include "contact/collision.hpp"
#include "contact/part_queries.hpp"
#include "contact/sweep.hpp"
#include "scene/scene.hpp"

namespace gts_bbox {

/// A scene skips no primitives.
void closest_to_each(const Scene& scene, const ClosestRun& run);
void for_each_foot(const Scene& scene, const ClosestRun& run, FootVisitor visit);

bool contains(const Scene& scene, const Point& p);

/// Rays pass through parts that are not triangles.
void first_hits(const Scene& scene, const RayBatch& batch, FirstHit* hits, const Part** parts);

bool collide(const Scene& scene, const Part& other, CollisionSearch search);
Contact clearance(const Scene& scene, const Part& other, ClearanceSearch search);
Contact sweep(const Scene& scene, const Model& moving, const Motion& motion, SweepSearch search);

}  // namespace gts_bbox
