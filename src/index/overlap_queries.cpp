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
    const Bvh& first = search.first;
    if (search.limit == 0 || search.pose != nullptr || first.shape != Shape::point ||
        search.second.shape != Shape::point)
        return make_list(first.size, meeting_pairs(search, call.execution()), call.execution());
    // The points of a cloud come in spatial order as they are, and each row can be gathered whole.
    std::vector<Slot> slots;
    slots.reserve(first.size);
    for (const Slot slot : first.slots()) slots.push_back(slot);
    return make_list(
        first.size, ListColumns::ids, call.execution(),
        [&](std::size_t turn) -> std::size_t { return first.ids[slots[turn]]; },
        [&](std::size_t turn, std::vector<ListEntry>& found) {
            points_within(search.second, first.corner(slots[turn], 0), search.limit,
                          search.is_self ? first.ids[slots[turn]] + 1 : 0, found);
        });
}

GtsBBStatus find_pairs(const char* name, const GtsBBIndex* index, const GtsBBIndex* other,
                       int32_t test, double margin, const GtsBBOptions* options, GtsBBList** list) {
    return guarded(name, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const OverlapTest how = checked_test(test);
        const Bvh& first = required(index, "index").bvh();
        const Bvh& second = required(other, "other").bvh();
        check_not_negative(margin, "margin");
        const Call call(options, option::pose, first.size);
        Pose storage;
        result = list_pairs({first, second, how,
                             PoseRows(call.options().pose, second).read_only_one(storage), margin},
                            call);
    });
}

GtsBBStatus find_self_pairs(const char* name, const GtsBBIndex* index, int32_t test, double margin,
                            const GtsBBOptions* options, GtsBBList** list) {
    return guarded(name, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const OverlapTest how = checked_test(test);
        const GtsBBIndex& whole = required(index, "index");
        check_not_negative(margin, "margin");
        const Bvh& bvh = how == OverlapTest::exact && margin == 0 ? whole.triangles() : whole.bvh();
        result =
            list_pairs({.first = bvh, .second = bvh, .test = how, .limit = margin, .is_self = true},
                       Call(options, option::none, bvh.size));
    });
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
        result = make_list_by_position(
            rows.count, ListColumns::ids, call.execution(), low_corner,
            [&](std::size_t row, std::vector<ListEntry>& found) {
                const Box3 box{rows.points[2 * row], rows.points[2 * row + 1]};
                if (box.is_ordered()) overlapping(bvh, box, how, Call::Skips(call, row), found);
            });
    });
}

GtsBBStatus gts_bb_index_pairs(const GtsBBIndex* index, const GtsBBIndex* other, int32_t test,
                               const GtsBBOptions* options, GtsBBList** list) {
    return find_pairs(__func__, index, other, test, 0, options, list);
}

GtsBBStatus gts_bb_index_pairs_with_margin(const GtsBBIndex* index, const GtsBBIndex* other,
                                           int32_t test, double margin, const GtsBBOptions* options,
                                           GtsBBList** list) {
    return find_pairs(__func__, index, other, test, margin, options, list);
}

GtsBBStatus gts_bb_index_self_pairs(const GtsBBIndex* index, int32_t test,
                                    const GtsBBOptions* options, GtsBBList** list) {
    return find_self_pairs(__func__, index, test, 0, options, list);
}

GtsBBStatus gts_bb_index_self_pairs_with_margin(const GtsBBIndex* index, int32_t test,
                                                double margin, const GtsBBOptions* options,
                                                GtsBBList** list) {
    return find_self_pairs(__func__, index, test, margin, options, list);
}
