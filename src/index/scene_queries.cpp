// The questions that a scene answers.
#include <gts-bbox/scene.h>

#include "index/index.hpp"
#include "index/list.hpp"
#include "index/outputs.hpp"
#include "index/parts.hpp"
#include "index/poses.hpp"
#include "index/rays.hpp"
#include "scene/clashes.hpp"
#include "scene/queries.hpp"

using namespace gts_bbox;

namespace {

std::int64_t id_of(const Part* part) {
    return part == nullptr ? -1 : part->id;
}

Contact no_contact_within(double limit) {
    if (std::isnan(limit)) return {not_a_number};
    return {no_limit};
}

std::vector<PartId> chosen_parts(const Scene& scene, const GtsBBArray* parts) {
    if (parts != nullptr) return read_parts(*parts, 1, scene, "parts");
    std::vector<PartId> all;
    for (const Part& part : scene.slots()) {
        if (part.model != nullptr) all.push_back(part.id);
    }
    return all;
}

}  // namespace

GtsBBStatus gts_bb_scene_clashes(const GtsBBScene* scene, const GtsBBArray* parts, double margin,
                                 const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Scene& own = required(scene, "scene").parts();
        std::vector<PartId> chosen = chosen_parts(own, parts);
        check_not_negative(margin, "margin");
        const Call call(options, option::solid, chosen.size());
        result = make_list(clashes(own, std::move(chosen), {margin, call.options().solid != 0, {}},
                                   call.execution()));
    });
}

GtsBBStatus gts_bb_scene_clashes_deeper_than(const GtsBBScene* scene, const GtsBBArray* parts,
                                             double depth, const GtsBBOptions* options,
                                             GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Scene& own = required(scene, "scene").parts();
        std::vector<PartId> chosen = chosen_parts(own, parts);
        check_not_negative(depth, "the depth");
        const Call call(options, option::solid, chosen.size());
        if (const Part* part = own.first_without_triangles())
            fail(GTS_BB_ERROR_KIND, "a depth needs triangles, but part %lld holds %s",
                 static_cast<long long>(part->id), plural(part->model->bvh().shape));
        result = make_list(clashes(own, std::move(chosen), {0, true, depth}, call.execution()));
    });
}

GtsBBStatus gts_bb_scene_closest(const GtsBBScene* scene, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* points_found,
                                 double* barycentric, int64_t* parts) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const PointRows rows = point_rows(points, "points");
        check_not_negative(max_distance, "max_distance");
        const Call call(options, option::limits, rows.count);
        const ClosestOutputs out{distances, ids, points_found, barycentric};
        for_each_run(rows, call.execution(), [&](auto run) {
            for (const PointQuery& query : run) {
                const double limit = call.distance_limit(query.row, max_distance);
                const auto found = is_in_range(query.point) && !std::isnan(limit)
                                       ? closest(own, query.point, limit)
                                       : OnPart<Match>{invalid_row};
                out.write(query.row, found.answer,
                          found.part == nullptr ? Shape::point : found.part->model->bvh().shape,
                          query.point,
                          [&] { return found.part->posed()[found.answer.slot].corners; });
                write_row(parts, query.row, id_of(found.part));
            }
        });
    });
}

GtsBBStatus gts_bb_scene_contains(const GtsBBScene* scene, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const PointRows rows = point_rows(points, "points");
        answer_each(rows, Call(options, option::none, rows.count), inside, 0,
                    [&](const Point& p) { return contains(own, p); });
    });
}

GtsBBStatus gts_bb_scene_raycast(const GtsBBScene* scene, const GtsBBRays* rays,
                                 const GtsBBOptions* options, double* t, int64_t* ids,
                                 double* barycentric, int64_t* parts) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const RayRows rows(rays, options, option::none);
        const HitOutputs out{t, ids, barycentric};
        const Scene::Snapshot* snapshot = own.snapshot_for(rows.count());
        parallel_for(rows.count(), rows_per_run, rows.call().execution(),
                     [&](std::size_t begin, std::size_t end) {
                         for (std::size_t row = begin; row < end; ++row) {
                             const Ray ray = rows[row];
                             const Ray* usable = is_usable(ray) ? &ray : nullptr;
                             const OnPart<FirstHit> found =
                                 usable != nullptr
                                     ? first_hit(own, snapshot, ray, rows.culled_facing())
                                     : OnPart<FirstHit>{};
                             out.write(row, usable, found.answer, [&] {
                                 return found.part->posed()[found.answer.match.slot].corners;
                             });
                             write_row(parts, row, id_of(found.part));
                         }
                     });
    });
}

GtsBBStatus gts_bb_scene_collides(const GtsBBScene* scene, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const Model& moved = required(other, "other").model();
        const PoseRows rows(poses, moved.bvh());
        check_not_negative(margin, "margin");
        const Call call(options, option::limits | option::solid, rows.count());
        const bool are_solid = call.options().solid != 0;
        const Solid* solid = are_solid ? moved.solid_if_any() : nullptr;
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double own_margin = call.distance_limit(row, margin);
            write_row(collides, row,
                      !std::isnan(own_margin) &&
                          collide(own, {Posed(moved.bvh(), pose), solid}, own_margin, are_solid));
        });
    });
}

GtsBBStatus gts_bb_scene_clearance(const GtsBBScene* scene, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance, double tolerance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points,
                                   int64_t* parts) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const Model& moved = required(other, "other").model();
        const PoseRows rows(poses, moved.bvh());
        check_not_negative(max_distance, "max_distance");
        check_not_negative(tolerance, "tolerance");
        const Call call(options, option::limits | option::solid, rows.count());
        const auto solid_of = [&](const Model& model) {
            return call.options().solid != 0 ? model.solid_if_any() : nullptr;
        };
        const ContactOutputs out{distances, ids, other_ids, points, other_points};
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double limit = call.distance_limit(row, max_distance);
            const Posed second(moved.bvh(), pose);
            OnPart<Contact> best{no_contact_within(limit)};
            const auto measure = [&](const Part& part) {
                // With a tolerance, a part's answer must not depend on which parts came before it.
                const double within = tolerance > 0 ? limit : min(limit, best.answer.value);
                const Contact found = nearest_contact({part.posed(), solid_of(*part.model)},
                                                      {second, solid_of(moved)},
                                                      {within, tolerance, out.needs_pair()});
                if (found.value < no_limit &&
                    best.is_beaten_by(found.value, best.answer.value, part))
                    best = {found, &part};
                return min(limit, best.answer.value);
            };
            if (!std::isnan(limit) && second.bvh.size > 0)
                visit_nearest_parts(own, second.bounds(), limit, measure);
            out.write(row, best.answer);
            write_row(parts, row, id_of(best.part));
        });
    });
}

GtsBBStatus gts_bb_scene_sweep(const GtsBBScene* scene, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points, int64_t* parts) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const Bvh& moving = required(other, "other").bvh();
        const MotionRows rows(starts, ends, moving, margin, tolerance, options);
        const ContactOutputs out{t, ids, other_ids, points, other_points};
        rows.for_each([&](std::size_t row, const Motion& motion, SweepSearch search) {
            OnPart<Sweep> found;
            if (!std::isnan(search.margin))
                found = sweep(own, moving, motion, search,
                              [&](const Posed& fixed) { rows.check_tolerance(fixed, motion); });
            out.write(row, found.part != nullptr
                               ? contact_of(found.answer, found.part->model->bvh(), moving)
                               : no_contact_within(search.margin));
            write_row(parts, row, id_of(found.part));
        });
    });
}
