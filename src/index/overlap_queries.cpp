// The index API's box and pair queries.
#include "bvh/query/overlap.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

OverlapTest checked_test(std::int32_t test) {
    if (test != GTS_BB_TEST_BOXES && test != GTS_BB_TEST_EXACT) {
        fail(GTS_BB_ERROR_ARGUMENT, "test is %d, which is not a GtsBBTest", test);
    }
    return test == GTS_BB_TEST_EXACT ? OverlapTest::exact : OverlapTest::boxes;
}

const Bvh& pair_operand(const GtsBBIndex* index, const char* name, OverlapTest test) {
    const GtsBBIndex& operand = required(index, name);
    return test == OverlapTest::exact ? operand.triangles(name) : operand.bvh();
}

/// A list with a row for each primitive. They are taken in slot order, which is a spatial one.
GtsBBList* list_by_primitive(const Bvh& bvh, const GtsBBOptions* options,
                             FunctionRef<void(Slot, std::vector<Match>&)> find) {
    std::vector<Slot> slots;
    slots.reserve(bvh.size);
    for (Slot slot = 0; slot < bvh.ids.size(); ++slot) {
        if (!bvh.is_padding(slot)) slots.push_back(slot);
    }
    return make_list(
        bvh.size, ListValues::omitted, execution_from(options),
        [&](std::size_t turn) { return bvh.ids[slots[turn]]; },
        [&](std::size_t turn, std::vector<Match>& found) { find(slots[turn], found); });
}

}  // namespace

GtsBBStatus gts_bb_index_overlap(const GtsBBIndex* index, const GtsBBArray* boxes, int32_t test,
                                 const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").bvh();
        const PointRows rows = box_rows(boxes, "boxes");
        const OverlapTest how = checked_test(test);
        result = make_list_by_position(
            rows.count, ListValues::omitted, execution_from(options),
            [&](std::size_t row) { return rows.points[2 * row]; },
            [&](std::size_t row, std::vector<Match>& found) {
                const Box3 box{rows.points[2 * row], rows.points[2 * row + 1]};
                if (is_in_range(box.low) && is_in_range(box.high) && box.is_ordered()) {
                    overlapping(bvh, box, how, found);
                }
            });
    });
}

GtsBBStatus gts_bb_index_pairs(const GtsBBIndex* index, const GtsBBIndex* other, int32_t test,
                               const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const OverlapTest how = checked_test(test);
        const Bvh& rows = pair_operand(index, "index", how);
        const Bvh& searched = pair_operand(other, "other", how);
        result = list_by_primitive(rows, options, [&](Slot slot, std::vector<Match>& found) {
            partners(searched, rows, slot, how, found);
        });
    });
}

GtsBBStatus gts_bb_index_self_pairs(const GtsBBIndex* index, int32_t test,
                                    const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const OverlapTest how = checked_test(test);
        const Bvh& bvh = pair_operand(index, "index", how);
        result = list_by_primitive(bvh, options, [&](Slot slot, std::vector<Match>& found) {
            later_partners(bvh, slot, how, found);
        });
    });
}
