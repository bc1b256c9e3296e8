// The index API's sections and intersections.
#include "curves/intersection.hpp"
#include "curves/section.hpp"
#include "index/index.hpp"
#include "index/poses.hpp"

using namespace gts_bbox;

namespace {

struct OwningCurves : GtsBBCurves {
    OwningCurves(Curves curves, bool are_sections) : GtsBBCurves{}, own(std::move(curves)) {
        // Only a column that the query does not have is NULL.
        const auto start = [](auto& values) {
            values.reserve(1);
            return values.data();
        };
        count = own.are_closed.size();
        offsets = own.offsets.data();
        points = reinterpret_cast<const double*>(start(own.points));
        closed = start(own.are_closed);
        ids = start(own.faces);
        (are_sections ? planes : other_ids) = start(are_sections ? own.planes : own.other_faces);
    }

    Curves own;
};

const Model& not_empty(const Model& mesh, const char* name) {
    if (mesh.bvh().size == 0)
        fail(GTS_BB_ERROR_KIND, "this query needs triangles, but %s is empty", name);
    return mesh;
}

}  // namespace

GtsBBStatus gts_bb_index_section(const GtsBBIndex* index, const double* normal,
                                 const GtsBBArray* offsets, const GtsBBOptions* options,
                                 GtsBBCurves** curves) {
    return guarded(__func__, [&] {
        GtsBBCurves*& result = cleared_output(curves, "curves");
        const Model& mesh = required(index, "index").mesh();
        const Point direction{required(normal, "normal"), normal[1], normal[2]};
        if (!is_in_range(direction))
            fail(GTS_BB_ERROR_ARGUMENT, "normal has a number that is not finite, or is beyond %g",
                 max_coordinate);
        if (direction == Point{})
            fail(GTS_BB_ERROR_ARGUMENT, "normal is zero, and so gives no plane");
        const RealRows rows(required(offsets, "offsets"), 1, "offsets");
        const Call call(options, option::none, offsets->count);
        Buffer<double> levels(offsets->count);
        for (std::size_t row = 0; row < levels.size(); ++row) {
            if (!std::isfinite(levels[row] = rows.at(row)))
                fail(GTS_BB_ERROR_ARGUMENT, "offsets[%zu] is not finite", row);
        }
        result = new OwningCurves(
            section(not_empty(mesh, "index").surface(), direction, levels, call.execution()), true);
    });
}

GtsBBStatus gts_bb_index_intersection(const GtsBBIndex* index, const GtsBBIndex* other,
                                      const GtsBBPoses* pose, const GtsBBOptions* options,
                                      GtsBBCurves** curves) {
    return guarded(__func__, [&] {
        GtsBBCurves*& result = cleared_output(curves, "curves");
        const Model& first = required(index, "index").mesh();
        const Model& second = required(other, "other").mesh("other");
        Pose storage;
        const Pose* placed = PoseRows(pose, second.bvh(), "pose").read_only_one(storage);
        const Call call(options, option::none, first.bvh().size);
        const Solid& fixed = not_empty(first, "index").repaired();
        result = new OwningCurves(
            intersection(fixed, not_empty(second, "other").repaired(), placed, call.execution()),
            false);
    });
}

void gts_bb_curves_free(GtsBBCurves* curves) {
    delete static_cast<OwningCurves*>(curves);
}
