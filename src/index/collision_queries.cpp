// The queries about an index that moves.
#include "contact/penetration.hpp"
#include "index/outputs.hpp"
#include "index/poses.hpp"
#include "index/searched.hpp"

using namespace gts_bbox;

namespace {

/// Whether the call counts a part that is inside the other.
template <class Handle>
bool are_solid(const Call& call, const Handle& handle, const Model& moved) {
    if (call.options().solid == 0) return false;
    if constexpr (!is_scene<Handle>) {
        if (handle.bvh().shape != Shape::triangle && moved.bvh().shape != Shape::triangle)
            fail(GTS_BB_ERROR_KIND, "solid needs triangles, but neither index holds any");
    }
    return true;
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
        const bool solid = are_solid(call, *handle, moved);
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double own = call.margin(row, margin);
            write_row(
                collides, row,
                !std::isnan(own) && collide(searched, Part::borrowing(moved, pose), {own, solid}));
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
        const bool solid = are_solid(call, *handle, moved);
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double limit = call.distance_limit(row, max_distance);
            out.write(row, std::isnan(limit)
                               ? Contact{not_a_number}
                               : clearance(searched, Part::borrowing(moved, pose),
                                           {limit, tolerance, out.needs_pair(), solid}));
        });
    });
}

template <class Handle>
GtsBBStatus ask_sweep(const char* name, const Handle* handle, const GtsBBIndex* other,
                      const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                      double tolerance, const GtsBBOptions* options, const ContactOutputs& out) {
    return guarded(name, [&] {
        const auto& searched = searched_by(handle);
        const Bvh& moving = required(other, "other").bvh();
        const MotionRows rows(starts, ends, moving);
        check_not_negative(margin, "margin");
        check_positive(tolerance, "tolerance");
        const Call call(options, option::limits, rows.count());
        constexpr double longest = 16 * max_coordinate;  // which squares without overflow
        rows.for_each(call, [&](std::size_t row, const Motion& motion) {
            const double own = call.margin(row, margin);
            out.write(row, std::isnan(own) ? Contact{not_a_number}
                                           : sweep(searched, moving, motion,
                                                   {min(own, longest), min(tolerance, longest)}));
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
    return ask_sweep(__func__, index, other, starts, ends, margin, tolerance, options,
                     {t, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_scene_sweep(const GtsBBScene* scene, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points, int64_t* parts) {
    return ask_sweep(__func__, scene, other, starts, ends, margin, tolerance, options,
                     {t, ids, other_ids, points, other_points, parts});
}

GtsBBStatus gts_bb_index_penetration(const GtsBBIndex* index, const GtsBBIndex* other,
                                     const GtsBBPoses* poses, double tolerance,
                                     const GtsBBOptions* options, double* lower, double* upper,
                                     double* points) {
    return guarded(__func__, [&] {
        const Part fixed = searched_by(index, Needs::triangles);
        const Model& moved = required(other, "other").mesh("other");
        const PoseRows rows(poses, moved.bvh());
        check_positive(tolerance, "tolerance");
        const Call call(options, option::none, rows.count());
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const Penetration found = penetration(fixed, Part::borrowing(moved, pose), tolerance);
            write_row(lower, row, found.lower);
            write_row(upper, row, found.upper);
            write_row(points, row, found.point.value_or(no_point));
        });
    });
}
