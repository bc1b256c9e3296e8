// One point, ray or moving tree against all parts. Ties go to the lowest part.
#pragma once

#include "bvh/query/raycast.hpp"
#include "contact/collision.hpp"
#include "contact/sweep.hpp"
#include "scene/scene.hpp"

namespace gts_bbox {

/// An answer, and the part that gave it; or null.
template <class Answer>
struct OnPart {
    Answer answer;
    const Part* part = nullptr;

    [[nodiscard]] bool is_beaten_by(double value, double own, const Part& other) const {
        return value < own || (value == own && (part == nullptr || other.id < part->id));
    }
};

OnPart<Match> closest(const Scene& scene, const Point& p, double max_distance);
bool contains(const Scene& scene, const Point& p);
/// It passes through parts that are not triangles.
OnPart<FirstHit> first_hit(const Scene& scene, const Scene::Snapshot* snapshot, const Ray& ray,
                           int culled_facing);

/// Parts count as solids if `are_solid`.
bool collide(const Scene& scene, const PosedSolid& other, double margin, bool are_solid);
/// Calls `measure(part, max_distance)` for the parts that may be the nearest to a box.
void visit_nearest_parts(const Scene& scene, const Box3& box, double max_distance,
                         FunctionRef<double(const Part&)> measure);
/// `check(part)` comes before each sweep.
OnPart<Sweep> sweep(const Scene& scene, const Bvh& moving, const Motion& motion, SweepSearch search,
                    FunctionRef<void(const Posed&)> check);

}  // namespace gts_bbox
