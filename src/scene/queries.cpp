#include "scene/queries.hpp"

#include <algorithm>
#include <cassert>

#include "scene/tolerances.hpp"

namespace gts_bbox {
namespace {

using baseline::Double2;

/// Calls `measure(part)`, which returns the new limit, on the parts that may be the nearest to a
/// box.
void visit_nearest_parts(const Scene& scene, const Box3& box, double limit,
                         FunctionRef<double(const Part&)> measure) {
    const auto distance = [&](const PartTree::Boxes& boxes) {
        return norm(boxes.gaps_to(box)) * Double2(derived::box_distance_shrink);
    };
    scene.tree().search(limit, distance, [&](Scene::Slot slot) { return measure(scene.at(slot)); });
}

/// `visit(part)` returns the ray's new end.
void visit_parts_along(const Scene& scene, const Ray& ray, FunctionRef<double(const Part&)> visit) {
    const Point direction = ray.direction().rounded();
    const double speed = max_norm(direction);
    if (speed == 0) return;
    // In lengths along the longest axis.
    Vec3<Double2> inverse;
    for (std::size_t k = 0; k < 3; ++k)
        inverse[k] =
            Double2(abs(direction[k]) < derived::least_scene_component * speed || direction[k] == 0
                        ? 1 / derived::least_scene_component
                        : speed / direction[k]);
    const Vec3<Double2> origin = vec_cast<Double2>(ray.origin);
    const Double2 from(length_beside(ray.t_min, speed, -1));
    const auto entry_into = [&](const PartTree::Boxes& boxes) {
        Double2 entry = from;
        Double2 exit(derived::largest_finite);
        for (std::size_t k = 0; k < 3; ++k) {
            const Double2 low = (boxes.low[k] - origin[k]) * inverse[k];
            const Double2 high = (boxes.high[k] - origin[k]) * inverse[k];
            entry = max(entry, min(low, high));
            exit = min(exit, max(low, high));
        }
        return select(entry <= exit + Double2(derived::short_test_error) * abs(exit), entry,
                      Double2(no_limit));
    };
    scene.tree().search(length_beside(ray.t_max, speed, 1), entry_into, [&](Scene::Slot slot) {
        return length_beside(visit(scene.at(slot)), speed, 1);
    });
}

/// Whether a match on `part` comes before the best one so far, which is on `holder` or is a limit.
bool beats(const Match& match, const Part& part, const Match& best, const Part* holder) {
    if (match.value != best.value || holder == &part) return match < best;
    return holder == nullptr || part.id < holder->id;
}

}  // namespace

void closest_to_each(const Scene& scene, const ClosestRun& run) {
    assert(run.skipped.empty());
    for (std::size_t i = 0; i < run.queries.size(); ++i) {
        const Point& p = run.queries[i].point;
        Match& best = run.matches[i] = Match::none(run.queries[i].limit);
        const Part*& holder = run.parts[i] = nullptr;
        visit_nearest_parts(scene, {p, p}, best.value, [&](const Part& part) {
            const Match match = part.posed.closest(p, Match::none(best.value));
            if (match.is_found() && beats(match, part, best, holder)) {
                best = match;
                holder = &part;
            }
            return best.value;
        });
        if (holder == nullptr) best = Match::none();
    }
}

void for_each_foot(const Scene&, const ClosestRun& run, FootVisitor visit) {
    for (std::size_t i = 0; i < run.queries.size(); ++i) {
        if (!run.matches[i].is_found()) continue;
        const auto [shape, corners] = run.parts[i]->posed[run.matches[i].slot];
        visit(i, foot_on(shape, corners, run.queries[i].point));
    }
}

bool contains(const Scene& scene, const Point& p) {
    return scene.tree().any_overlapping({p, p},
                                        [&](Scene::Slot slot) { return scene.at(slot).holds(p); });
}

void first_hits(const Scene& scene, const RayBatch& batch, FirstHit* hits, const Part** parts) {
    assert(batch.skips_per_ray == 0);
    const std::size_t count = batch.rays.size();
    for (std::size_t i = 0; i < count; ++i) hits[i].match = Match::none(batch.rays[i].t_max);
    std::fill_n(parts, count, nullptr);
    // Until a ray has a hit, its match holds its end.
    const auto keep = [&](const Part& part, const RayTarget& target, const RayHit& hit) {
        const Match match{hit.t, part.posed.bvh().ids[target.slot], target.slot};
        if (!beats(match, part, hits[target.ray].match, parts[target.ray])) return;
        hits[target.ray] = {match, hit};
        parts[target.ray] = &part;
    };
    const auto search_part_by_part = [&](std::size_t i) {
        visit_parts_along(scene, batch.rays[i], [&](const Part& part) {
            if (part.has_inside())
                part.posed.visit_first_hits(
                    batch, i, hits[i].match.value,
                    [&](const RayTarget& target, const RayHit& hit) { keep(part, target, hit); });
            return hits[i].match.value;
        });
    };
    if (const Scene::Snapshot* snapshot = scene.snapshot()) {
        kernels().visit_instances_along(
            snapshot->instances, {batch, WantedHits::first},
            [&](const RayTarget& target, const RayHit& hit) {
                keep(*snapshot->parts[snapshot->instances.id_of(*target.instance)], target, hit);
            });
    } else {
        for (std::size_t i = 0; i < count; ++i) search_part_by_part(i);
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (parts[i] == nullptr) hits[i].match = Match::none();
    }
}

bool collide(const Scene& scene, const Part& other, CollisionSearch search) {
    return !other.posed.empty() &&
           scene.tree().any_overlapping(
               grown(other.posed.bounds(), search.margin * derived::reach_growth),
               [&](Scene::Slot slot) { return collide(scene.at(slot), other, search); });
}

Contact clearance(const Scene& scene, const Part& other, ClearanceSearch search) {
    Contact best;
    if (other.posed.empty()) return best;
    const double limit = search.max_distance;
    visit_nearest_parts(scene, other.posed.bounds(), limit, [&](const Part& part) {
        // With a tolerance, a part's answer must not depend on which parts came before it.
        if (search.tolerance == 0) search.max_distance = min(limit, best.value);
        if (const Contact found = clearance(part, other, search); found.beats(best)) best = found;
        return min(limit, best.value);
    });
    return best;
}

Contact sweep(const Scene& scene, const Model& moving, const Motion& motion, SweepSearch search) {
    Contact best;
    if (moving.bvh().size == 0) return best;
    // A part cannot be reached sooner than its box is, at the moving tree's top speed. The parts
    // come in an order that their tree has no part in.
    const Box3& bounds = moving.bvh().bounds;
    const Box3 start = motion.at(0).move(bounds);
    const double speed = motion.top_speed(bounds);
    const double reach = search.margin + search.tolerance;
    std::vector<std::pair<double, PartId>> order;
    scene.tree().visit_overlapping(grown(motion.swept(bounds), reach), [&](Scene::Slot slot) {
        order.emplace_back(
            max(norm(gap_between(start, scene.at(slot).posed.bounds())) - reach, 0.0),
            scene.at(slot).id);
    });
    sort_in_steps(order);
    for (const auto& [distance, id] : order) {
        if (distance > speed * search.latest) break;
        const Contact found = sweep(scene.part(id), moving, motion, search);
        if (!found.beats(best)) continue;
        best = found;
        search.latest = found.value;
    }
    return best;
}

}  // namespace gts_bbox
