// The index API's box and pair queries.
#include "bvh/query/overlap.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"
#include "index/list.hpp"
#include "index/poses.hpp"

using namespace gts_bbox;

namespace {

OverlapTest checked_test(std::int32_t test) {
    if (test != GTS_BB_TEST_BOXES && test != GTS_BB_TEST_EXACT) {
        fail(GTS_BB_ERROR_ARGUMENT, "test is %d, which is not a GtsBBTest", test);
    }
    return test == GTS_BB_TEST_EXACT ? OverlapTest::exact : OverlapTest::boxes;
}

GtsBBList* list_pairs(const PairSearch& search, const Call& call) {
    return make_list(search.first.size, overlapping_pairs(search, call.execution()),
                     call.execution());
}

}  // namespace

GtsBBStatus gts_bb_index_overlap(const GtsBBIndex* index, const GtsBBArray* boxes, int32_t test,
                                 const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").bvh();
        const PointRows rows = box_rows(boxes, "boxes");
        const OverlapTest how = checked_test(test);
        const Call call(options, option::skip, rows.count);
        const auto low_corner = [&](std::size_t row) { return rows.points[2 * row]; };
        result = make_list(rows.count, ListColumns::ids, call.execution(), low_corner,
                           [&](std::size_t row, std::vector<ListEntry>& found) {
                               const Box3 box{rows.points[2 * row], rows.points[2 * row + 1]};
                               if (box.is_ordered())
                                   overlapping(bvh, box, how, call.skipped(row), found);
                           });
    });
}

GtsBBStatus gts_bb_index_pairs(const GtsBBIndex* index, const GtsBBIndex* other, int32_t test,
                               const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const OverlapTest how = checked_test(test);
        const Bvh& first = required(index, "index").bvh();
        const Bvh& second = required(other, "other").bvh();
        const Call call(options, option::pose, first.size);
        const PoseRows poses(call.options().pose, second);
        if (poses.count() != 1)
            fail(GTS_BB_ERROR_ARGUMENT, "pose has %zu matrices, not one", poses.count());
        Pose storage;
        result = list_pairs({first, second, how, poses.read(0, storage)}, call);
    });
}

GtsBBStatus gts_bb_index_self_pairs(const GtsBBIndex* index, int32_t test,
                                    const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const OverlapTest how = checked_test(test);
        const GtsBBIndex& whole = required(index, "index");
        const Bvh& bvh = how == OverlapTest::exact ? whole.triangles() : whole.bvh();
        result = list_pairs({.first = bvh, .second = bvh, .test = how, .is_self = true},
                            Call(options, option::none, bvh.size));
    });
}
