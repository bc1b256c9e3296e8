// The index API's queries of one index against another that moves.
#include "bvh/query/collision.hpp"
#include "bvh/query/primitive_pair.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"
#include "index/poses.hpp"

using namespace gts_bbox;

namespace {

/// Calls `answer(row, pose)` for each row, from several threads.
template <class Answer>
void for_each_pose(const PoseRows& poses, const Call& call, Answer answer) {
    constexpr std::size_t poses_per_run = 4;
    Pose storage;
    // Ahead of the threads, so that the first bad row is the one named.
    for (std::size_t row = 0; poses.count() > poses_per_run && row < poses.count(); ++row) {
        spend_in_turn(row);
        poses.read(row, storage);
    }
    parallel_for(poses.count(), poses_per_run, call.execution(),
                 [&](std::size_t begin, std::size_t end) {
                     Pose own;
                     for (std::size_t row = begin; row < end; ++row)
                         answer(row, poses.read(row, own));
                 });
}

const Solid* solid_if_any(const GtsBBIndex& index) {
    return index.bvh().shape == Shape::triangle ? &index.solid() : nullptr;
}

}  // namespace

GtsBBStatus gts_bb_index_collides(const GtsBBIndex* index, const GtsBBIndex* other,
                                  const GtsBBPoses* poses, double margin,
                                  const GtsBBOptions* options, uint8_t* collides) {
    return guarded(__func__, [&] {
        const Bvh& first = required(index, "index").bvh();
        const Bvh& second = required(other, "other").bvh();
        const PoseRows rows(poses, second);
        check_not_negative(margin, "margin");
        const Call call(options, option::limits | option::solid, rows.count());
        const bool is_solid = call.options().solid != 0;
        const Solid* first_solid = is_solid ? solid_if_any(*index) : nullptr;
        const Solid* second_solid = is_solid ? solid_if_any(*other) : nullptr;
        if (is_solid && first_solid == nullptr && second_solid == nullptr) {
            fail(GTS_BB_ERROR_KIND, "solid needs triangles, but neither index holds any");
        }
        for_each_pose(rows, call, [&](std::size_t row, const Pose* pose) {
            const double own_margin = call.distance_limit(row, margin);
            write_row(collides, row,
                      !std::isnan(own_margin) &&
                          (collide(first, second, pose, own_margin) ||
                           (is_solid &&
                            one_holds_the_other(first, first_solid, second, second_solid, pose))));
        });
    });
}

GtsBBStatus gts_bb_index_clearance(const GtsBBIndex* index, const GtsBBIndex* other,
                                   const GtsBBPoses* poses, double max_distance,
                                   const GtsBBOptions* options, double* distances, int64_t* ids,
                                   int64_t* other_ids, double* points, double* other_points) {
    return guarded(__func__, [&] {
        const Bvh& first = required(index, "index").bvh();
        const Bvh& second = required(other, "other").bvh();
        const PoseRows rows(poses, second);
        check_not_negative(max_distance, "max_distance");
        const Call call(options, option::limits, rows.count());
        for_each_pose(rows, call, [&](std::size_t row, const Pose* pose) {
            const double limit = call.distance_limit(row, max_distance);
            const Clearance found =
                std::isnan(limit) ? Clearance{not_a_number} : clearance(first, second, pose, limit);
            const bool is_found = found.first != no_slot;
            const NearestPoints ends = is_found ? nearest_points(Placed(first, found.first),
                                                                 Placed(second, found.second, pose))
                                                : NearestPoints{0, no_point, no_point};
            write_row(distances, row, found.distance);
            write_row(ids, row, is_found ? std::int64_t{first.ids[found.first]} : -1);
            write_row(other_ids, row, is_found ? std::int64_t{second.ids[found.second]} : -1);
            write_row(points, row, ends.on_first);
            write_row(other_points, row, ends.on_second);
        });
    });
}
