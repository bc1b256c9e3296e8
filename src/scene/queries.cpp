#include "scene/queries.hpp"

namespace gts_bbox {

using baseline::Double2;

void visit_nearest_parts(const Scene& scene, const Box3& box, double max_distance,
                         FunctionRef<double(const Part&)> measure) {
    const auto distance = [&](const PartTree::Boxes& boxes) {
        const auto gap = max(
            max(boxes.low - vec_cast<Double2>(box.high), vec_cast<Double2>(box.low) - boxes.high),
            vec_cast<Double2>(Point{}));
        return norm(gap) * Double2(1 - 0x1p-44);
    };
    scene.tree().search(max_distance, distance,
                        [&](Scene::Slot slot) { return measure(scene.at(slot)); });
}

OnPart<Match> closest(const Scene& scene, const Point& p, double max_distance) {
    OnPart<Match> best{Match::none(max_distance)};
    visit_nearest_parts(scene, {p, p}, max_distance, [&](const Part& part) {
        const Match match = part.posed().closest(p, Match::none(best.answer.value));
        if (match.is_found() && best.is_beaten_by(match.value, best.answer.value, part))
            best = {match, &part};
        return best.answer.value;
    });
    return best.part == nullptr ? OnPart<Match>{Match::none()} : best;
}

bool contains(const Scene& scene, const Point& p) {
    bool is_inside = false;
    scene.tree().visit_overlapping({p, p}, [&](Scene::Slot slot) {
        const Part& part = scene.at(slot);
        is_inside = PosedSolid{part.posed(), part.model->solid_if_any()}.holds(p);
        return !is_inside;
    });
    return is_inside;
}

namespace {

/// `visit(part)` returns the ray's new end.
void visit_parts_along(const Scene& scene, const Ray& ray, FunctionRef<double(const Part&)> visit) {
    const Point direction = ray.direction().rounded();
    const double speed = max_norm(direction);
    if (speed == 0) return;
    // In lengths along the longest axis. Raising a tiny component bends the ray by far less than
    // the room that the boxes have for rounding.
    Vec3<Double2> inverse;
    for (std::size_t k = 0; k < 3; ++k)
        inverse[k] = Double2(abs(direction[k]) < 0x1p-600 * speed || direction[k] == 0
                                 ? 0x1p600
                                 : speed / direction[k]);
    const auto as_length = [&](double t, double side) {
        const double length = clamp(t * speed, -1e300, 1e300);
        return length + side * (0x1p-36 * abs(length) + 0x1p-700);
    };
    const Vec3<Double2> origin = vec_cast<Double2>(ray.origin);
    const Double2 from(as_length(ray.t_min, -1));
    const auto entry_into = [&](const PartTree::Boxes& boxes) {
        Double2 entry = from;
        Double2 exit(1e300);
        for (std::size_t k = 0; k < 3; ++k) {
            const Double2 low = (boxes.low[k] - origin[k]) * inverse[k];
            const Double2 high = (boxes.high[k] - origin[k]) * inverse[k];
            entry = max(entry, min(low, high));
            exit = min(exit, max(low, high));
        }
        return select(entry <= exit + Double2(0x1p-48) * abs(exit), entry, Double2(no_limit));
    };
    scene.tree().search(as_length(ray.t_max, 1), entry_into,
                        [&](Scene::Slot slot) { return as_length(visit(scene.at(slot)), 1); });
}

}  // namespace

OnPart<FirstHit> first_hit(const Scene& scene, const Scene::Snapshot* snapshot, const Ray& ray,
                           int culled_facing) {
    OnPart<FirstHit> best{{Match::none(), {}}};
    double t_max = ray.t_max;
    const auto visit = [&](const Part& part) {
        const Posed posed = part.posed();
        if (posed.bvh.shape != Shape::triangle) return t_max;
        Ray so_far = ray;
        so_far.t_max = t_max;
        posed.visit_along(so_far, [&](std::size_t, Slot face) {
            if (const auto hit = hit_triangle(ray, part.pose.move(posed.bvh.triangle(face)));
                hit && hit->facing != culled_facing) {
                const Match match{hit->t, posed.bvh.ids[face], face};
                if (best.part == &part ? match < best.answer.match
                                       : best.is_beaten_by(hit->t, best.answer.match.value, part))
                    best = {{match, *hit}, &part};
                t_max = min(t_max, hit->t);
            }
            return RayInterest{t_max, false};
        });
        return t_max;
    };
    if (snapshot == nullptr) {
        visit_parts_along(scene, ray, visit);
    } else {
        kernels().visit_along_one(snapshot->boxes, ray, 0, [&](std::size_t, Slot slot) {
            return RayInterest{visit(*snapshot->parts[slot]), true};
        });
    }
    return best;
}

bool collide(const Scene& scene, const PosedSolid& other, double margin, bool are_solid) {
    if (other.surface.bvh.size == 0) return false;
    bool is_found = false;
    scene.tree().visit_overlapping(
        grown(other.surface.bounds(), margin * (1 + 0x1p-40)), [&](Scene::Slot slot) {
            const Part& part = scene.at(slot);
            const Posed posed = part.posed();
            is_found = collide(posed, other.surface, margin) ||
                       (are_solid && held_vertex({posed, part.model->solid_if_any()}, other));
            return !is_found;
        });
    return is_found;
}

OnPart<Sweep> sweep(const Scene& scene, const Bvh& moving, const Motion& motion, SweepSearch search,
                    FunctionRef<void(const Posed&)> check) {
    OnPart<Sweep> best;
    if (moving.size == 0) return best;
    // A part cannot be reached sooner than its box is, at the moving tree's top speed. The parts
    // come in an order that their tree has no part in.
    const Box3 start = motion.at(0).move(moving.bounds);
    const double speed =
        (norm(motion.velocity) + (motion.angle * motion.at(0).stretch() + 5 * motion.drift) *
                                     norm(max(abs(moving.bounds.low), abs(moving.bounds.high)))) *
        (1 + 0x1p-40);
    const double reach = search.margin + search.tolerance;
    std::vector<std::pair<double, PartId>> order;
    scene.tree().visit_overlapping(
        grown(motion.swept(moving.bounds), reach), [&](Scene::Slot slot) {
            order.emplace_back(
                max(norm(gap_between(start, scene.at(slot).posed().bounds())) - reach, 0.0),
                scene.at(slot).id);
            return true;
        });
    sort_in_steps(order);
    for (const auto& [distance, id] : order) {
        if (distance > speed * search.latest) break;
        const Part& part = scene.part(id);
        const Posed posed = part.posed();
        check(posed);
        const Sweep found = sweep(posed, moving, motion, search);
        if (found.first == no_slot || !best.is_beaten_by(found.t, best.answer.t, part)) continue;
        best = {found, &part};
        search.latest = found.t;
    }
    return best;
}

}  // namespace gts_bbox
