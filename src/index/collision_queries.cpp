// The index API's queries of one index against another that moves.
#include "contact/penetration.hpp"
#include "index/index.hpp"
#include "index/outputs.hpp"
#include "index/poses.hpp"

using namespace gts_bbox;

Contact gts_bbox::nearest_contact(const PosedSolid& first, const PosedSolid& second,
                                  ClearanceSearch search) {
    const Posed& a = first.surface;
    const Posed& b = second.surface;
    if ((first.solid != nullptr || second.solid != nullptr) && !collide(a, b, 0)) {
        if (const std::optional<Point> p = held_vertex(first, second))
            return {0, a.closest(*p).id, b.closest(*p).id, *p, *p};
    }
    const Clearance found = clearance(a, b, search);
    if (found.first == no_slot || !search.needs_pair) return {found.distance};
    const NearestPoints ends = nearest_points(a[found.first], b[found.second]);
    return {found.distance, a.bvh.ids[found.first], b.bvh.ids[found.second], ends.on_first,
            ends.on_second};
}

namespace {

/// Both are null unless the call counts a part inside the other.
std::array<const Solid*, 2> solids_for(const Call& call, const GtsBBIndex& index,
                                       const GtsBBIndex& other) {
    if (call.options().solid == 0) return {};
    const std::array solids{index.model().solid_if_any(), other.model().solid_if_any()};
    if (solids[0] == nullptr && solids[1] == nullptr)
        fail(GTS_BB_ERROR_KIND, "solid needs triangles, but neither index holds any");
    return solids;
}

GtsBBStatus find_clearance(const char* name, const GtsBBIndex* index, const GtsBBIndex* other,
                           const GtsBBPoses* poses, double max_distance, double tolerance,
                           const GtsBBOptions* options, const ContactOutputs& out) {
    return guarded(name, [&] {
        const Posed first(required(index, "index").bvh());
        const Bvh& second = required(other, "other").bvh();
        const PoseRows rows(poses, second);
        check_not_negative(max_distance, "max_distance");
        check_not_negative(tolerance, "tolerance");
        const Call call(options, option::limits | option::solid, rows.count());
        const std::array solids = solids_for(call, *index, *other);
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double limit = call.distance_limit(row, max_distance);
            out.write(row,
                      std::isnan(limit)
                          ? Contact{not_a_number}
                          : nearest_contact({first, solids[0]}, {Posed(second, pose), solids[1]},
                                            {limit, tolerance, out.needs_pair()}));
        });
    });
}

}  // namespace

GtsBBStatus gts_bb_index_collides(const GtsBBIndex* index, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides) {
    return guarded(__func__, [&] {
        const Posed first(required(index, "index").bvh());
        const Bvh& moved = required(other, "other").bvh();
        const PoseRows rows(poses, moved);
        check_not_negative(margin, "margin");
        const Call call(options, option::limits | option::solid, rows.count());
        const std::array solids = solids_for(call, *index, *other);
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const double own_margin = call.distance_limit(row, margin);
            const Posed second(moved, pose);
            write_row(collides, row,
                      !std::isnan(own_margin) &&
                          (collide(first, second, own_margin) ||
                           (call.options().solid != 0 &&
                            held_vertex({first, solids[0]}, {second, solids[1]}))));
        });
    });
}

GtsBBStatus gts_bb_index_clearance(const GtsBBIndex* index, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points) {
    return find_clearance(__func__, index, other, poses, max_distance, 0, options,
                          {distances, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_index_clearance_with_tolerance(const GtsBBIndex* index, const GtsBBIndex* other,
                                                  const GtsBBPoses* poses, double max_distance,
                                                  double tolerance, const GtsBBOptions* options,
                                                  double* distances, int64_t* ids,
                                                  int64_t* other_ids, double* points,
                                                  double* other_points) {
    return find_clearance(__func__, index, other, poses, max_distance, tolerance, options,
                          {distances, ids, other_ids, points, other_points});
}

GtsBBStatus gts_bb_index_penetration(const GtsBBIndex* index, const GtsBBIndex* other,
                                     const GtsBBPoses* poses, double tolerance,
                                     const GtsBBOptions* options, double* lower, double* upper,
                                     double* points) {
    return guarded(__func__, [&] {
        const Posed first(required(index, "index").triangles());
        const Model& moved = required(other, "other").mesh("other");
        const PoseRows rows(poses, moved.bvh());
        check_positive(tolerance, "tolerance");
        const Call call(options, option::none, rows.count());
        const std::array solids{&index->solid(), &moved.solid()};
        rows.for_each(call, [&](std::size_t row, const Pose* pose) {
            const Posed second(moved.bvh(), pose);
            check_rounding_allows(tolerance, finest_depth_tolerance(first, second));
            const Penetration found = penetration({first, solids[0]}, {second, solids[1]},
                                                  min(tolerance, max_coordinate));
            write_row(lower, row, found.lower);
            write_row(upper, row, found.upper);
            write_row(points, row, found.point.value_or(no_point));
        });
    });
}

GtsBBStatus gts_bb_index_sweep(const GtsBBIndex* index, const GtsBBIndex* other,
                               const GtsBBPoses* starts, const GtsBBPoses* ends, double margin,
                               double tolerance, const GtsBBOptions* options, double* t,
                               int64_t* ids, int64_t* other_ids, double* points,
                               double* other_points) {
    return guarded(__func__, [&] {
        const Posed fixed(required(index, "index").bvh());
        const Bvh& moving = required(other, "other").bvh();
        const MotionRows rows(starts, ends, moving, margin, tolerance, options);
        const ContactOutputs out{t, ids, other_ids, points, other_points};
        rows.for_each([&](std::size_t row, const Motion& motion, SweepSearch search) {
            rows.check_tolerance(fixed, motion);
            out.write(row,
                      std::isnan(search.margin)
                          ? Contact{not_a_number}
                          : contact_of(sweep(fixed, moving, motion, search), fixed.bvh, moving));
        });
    });
}
