// The queries about an index that moves.
#include "contact/separation.hpp"
#include "contact/tolerances.hpp"
#include "index/outputs.hpp"
#include "index/poses.hpp"
#include "index/searched.hpp"

using namespace gts_bbox;

namespace {

/// It is an error to insist on insides where there are none.
template <class Handle>
Insides insides_for(const Call& call, const Handle& handle, const Model& moved) {
    if constexpr (!is_scene<Handle>) {
        if (call.insides() == Insides::all && handle.bvh().shape != Shape::triangle &&
            moved.bvh().shape != Shape::triangle)
            fail(GTS_BB_ERROR_KIND, "solid needs triangles, but neither index holds any");
    }
    return call.insides();
}

template <class Handle>
GtsBBStatus ask_collides(const char* name, const Handle* handle, const GtsBBIndex* other,
                         const GtsBBPoses* poses, double margin, const GtsBBOptions* options,
                         std::uint8_t* collides) {
    return guarded(name, [&] {
        const auto& searched = searched_by(handle);
        const Model& moved = required(other, "other").model();
        const PoseRows rows(poses, moved.bvh());
        check_not_negative(margin, "margin");
        const Call call(options, option::limits | option::solid, rows.count());
        const Insides insides = insides_for(call, *handle, moved);
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double own = call.margin(row, margin);
            write_row(collides, row,
                      !std::isnan(own) &&
                          collide(searched, Part::borrowing(moved, pose), {own, insides}));
        });
    });
}

template <class Handle>
GtsBBStatus ask_clearance(const char* name, const Handle* handle, const GtsBBIndex* other,
                          const GtsBBPoses* poses, double max_distance, double tolerance,
                          const GtsBBOptions* options, const ContactOutputs& out) {
    return guarded(name, [&] {
        const auto& searched = searched_by(handle);
        const Model& moved = required(other, "other").model();
        const PoseRows rows(poses, moved.bvh());
        check_not_negative(max_distance, "max_distance");
        check_not_negative(tolerance, "tolerance");
        const Call call(options, option::limits | option::solid, rows.count());
        const Insides insides = insides_for(call, *handle, moved);
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double limit = call.distance_limit(row, max_distance);
            out.write(row, std::isnan(limit)
                               ? Contact{not_a_number}
                               : clearance(searched, Part::borrowing(moved, pose),
                                           {limit, tolerance, out.needs_pair(), insides}));
        });
    });
}

/// What the length that a sweep is given means.
enum class Until { within_margin, deeper_than };

template <class Handle>
GtsBBStatus ask_sweep(const char* name, const Handle* handle, const GtsBBIndex* other,
                      const GtsBBPoses* starts, const GtsBBPoses* ends, Until until, double length,
                      double tolerance, const GtsBBOptions* options, const ContactOutputs& out) {
    return guarded(name, [&] {
        const bool is_depth = until == Until::deeper_than;
        const auto& searched = searched_by(handle, is_depth ? Needs::triangles : Needs::any_kind);
        const Model& moving = required(other, "other").model();
        const MotionRows rows(starts, ends, moving.bvh());
        check_not_negative(length, is_depth ? "the depth" : "margin");
        check_not_negative(tolerance, "tolerance");
        const Call call(options, option::limits | option::solid, rows.count());
        const Insides insides = insides_for(call, *handle, moving);
        rows.for_each(call, [&](std::size_t row, const Motion& motion) {
            const double own = call.margin(row, length);
            if (std::isnan(own)) return out.write(row, {not_a_number});
            SweepSearch search{0, min(tolerance, derived::longest_reach), insides};
            (is_depth ? search.deeper_than.emplace() : search.margin) =
                min(own, derived::longest_reach);
            out.write(row, sweep(searched, moving, motion, search));
        });
    });
}

/// Calls `answer(row, fixed, moved, call)` on two meshes in each pose.
template <class Answer>
GtsBBStatus ask_of_solids(const char* name, const GtsBBIndex* index, const GtsBBIndex* other,
                          const GtsBBPoses* poses, double tolerance, const GtsBBOptions* options,
                          unsigned honoured, Answer answer) {
    return guarded(name, [&] {
        const Part fixed = searched_by(index, Needs::triangles);
        const Model& moved = required(other, "other").mesh("other");
        const PoseRows rows(poses, moved.bvh());
        check_not_negative(tolerance, "tolerance");
        const Call call(options, honoured, rows.count());
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            answer(row, fixed, Part::borrowing(moved, pose), call);
        });
    });
}

}  // namespace

GtsBBStatus gts_bb_index_collides(const GtsBBIndex* index, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides) {
    return ask_collides(__func__, index, other, poses, margin, options, collides);
}

GtsBBStatus gts_bb_scene_collides(const GtsBBScene* scene, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides) {
    return ask_collides(__func__, scene, other, poses, margin, options, collides);
}

GtsBBStatus gts_bb_index_clearance(const GtsBBIndex* index, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points) {
    return ask_clearance(__func__, index, other, poses, max_distance, 0, options,
                         {distances, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_index_clearance_with_tolerance(const GtsBBIndex* index, const GtsBBIndex* other,
                                                  const GtsBBPoses* poses, double max_distance,
                                                  double tolerance, const GtsBBOptions* options,
                                                  double* distances, int64_t* ids,
                                                  int64_t* other_ids, double* points,
                                                  double* other_points) {
    return ask_clearance(__func__, index, other, poses, max_distance, tolerance, options,
                         {distances, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_scene_clearance(const GtsBBScene* scene, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance, double tolerance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points,
                                   int64_t* parts) {
    return ask_clearance(__func__, scene, other, poses, max_distance, tolerance, options,
                         {distances, ids, other_ids, points, other_points, parts});
}

GtsBBStatus gts_bb_index_sweep(const GtsBBIndex* index, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points) {
    return ask_sweep(__func__, index, other, starts, ends, Until::within_margin, margin, tolerance,
                     options, {t, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_scene_sweep(const GtsBBScene* scene, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points, int64_t* parts) {
    return ask_sweep(__func__, scene, other, starts, ends, Until::within_margin, margin, tolerance,
                     options, {t, ids, other_ids, points, other_points, parts});
}

GtsBBStatus gts_bb_index_sweep_deeper_than(const GtsBBIndex* index, const GtsBBIndex* other,
                                           const GtsBBPoses* starts, const GtsBBPoses* ends,
                                           double depth, double tolerance,
                                           const GtsBBOptions* options, double* t, int64_t* ids,
                                           int64_t* other_ids, double* points,
                                           double* other_points) {
    return ask_sweep(__func__, index, other, starts, ends, Until::deeper_than, depth, tolerance,
                     options, {t, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_scene_sweep_deeper_than(const GtsBBScene* scene, const GtsBBIndex* other,
                                           const GtsBBPoses* starts, const GtsBBPoses* ends,
                                           double depth, double tolerance,
                                           const GtsBBOptions* options, double* t, int64_t* ids,
                                           int64_t* other_ids, double* points, double* other_points,
                                           int64_t* parts) {
    return ask_sweep(__func__, scene, other, starts, ends, Until::deeper_than, depth, tolerance,
                     options, {t, ids, other_ids, points, other_points, parts});
}

GtsBBStatus gts_bb_index_penetration(const GtsBBIndex* index, const GtsBBIndex* other,
                                     const GtsBBPoses* poses, double tolerance,
                                     const GtsBBOptions* options, double* lower, double* upper,
                                     double* points) {
    return ask_of_solids(__func__, index, other, poses, tolerance, options, option::none,
                         [&](std::size_t row, const Part& a, const Part& b, const Call&) {
                             write_depth(lower, upper, points, row, penetration(a, b, tolerance));
                         });
}

GtsBBStatus gts_bb_index_separation(const GtsBBIndex* index, const GtsBBIndex* other,
                                    const GtsBBPoses* poses, double tolerance,
                                    const GtsBBOptions* options, double* shifts) {
    return ask_of_solids(__func__, index, other, poses, tolerance, options, option::solid,
                         [&](std::size_t row, const Part& a, const Part& b, const Call& call) {
                             write_row(shifts, row, separation(a, b, tolerance, call.insides()));
                         });
}
