#include "index/batch.hpp"

#include <numeric>

namespace gts_bbox {
namespace {

struct OwningList : GtsBBList {
    Buffer<std::int64_t> offset_storage;
    Buffer<std::int64_t> id_storage;
    Buffer<double> value_storage;
};

}  // namespace

void for_each_run(const PointRows& points, const Execution& execution,
                  FunctionRef<void(std::span<const PointQuery>)> handle) {
    const SpatialOrder order(
        points.count, [&](std::size_t row) { return points.points[row]; }, execution);
    parallel_for(points.count, rows_per_run, execution, [&](std::size_t begin, std::size_t end) {
        // Fetching the scattered rows in one loop lets their cache misses overlap.
        std::array<PointQuery, rows_per_run> run;
        for (std::size_t turn = begin; turn < end; ++turn) {
            run[turn - begin] = {order[turn], points.points[order[turn]]};
        }
        handle({run.data(), end - begin});
    });
}

GtsBBList* make_list(std::size_t count, ListValues values, const Execution& execution,
                     FunctionRef<std::size_t(std::size_t)> row_in_turn,
                     FunctionRef<void(std::size_t, std::vector<Match>&)> find) {
    auto list = std::make_unique<OwningList>();
    Buffer<std::int64_t>& offsets = list->offset_storage = Buffer<std::int64_t>(count + 1);
    offsets[0] = 0;
    std::vector<std::vector<Match>> runs((count + rows_per_run - 1) / rows_per_run);
    parallel_for(count, rows_per_run, execution, [&](std::size_t begin, std::size_t end) {
        std::vector<Match> run;
        std::vector<Match> found;
        for (std::size_t turn = begin; turn < end; ++turn) {
            found.clear();
            find(turn, found);
            offsets[row_in_turn(turn) + 1] = std::ssize(found);
            run.insert(run.end(), found.begin(), found.end());
        }
        runs[begin / rows_per_run] = std::move(run);
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

    list->id_storage = Buffer<std::int64_t>(offsets[count]);
    if (values == ListValues::kept) list->value_storage = Buffer<double>(offsets[count]);
    parallel_for(
        count, rows_per_run, {execution.threads, {}}, [&](std::size_t begin, std::size_t end) {
            const std::vector<Match> run = std::move(runs[begin / rows_per_run]);
            auto match = run.begin();
            for (std::size_t turn = begin; turn < end; ++turn) {
                const std::size_t row = row_in_turn(turn);
                for (std::int64_t place = offsets[row]; place < offsets[row + 1]; ++place) {
                    write_match(list->value_storage.begin(), list->id_storage.begin(), place,
                                *match++);
                }
            }
        });

    static_cast<GtsBBList&>(*list) = {count, offsets.begin(), list->id_storage.begin(),
                                      list->value_storage.begin()};
    return list.release();
}

GtsBBList* make_list_by_position(std::size_t count, ListValues values, const Execution& execution,
                                 FunctionRef<Point(std::size_t)> position,
                                 FunctionRef<void(std::size_t, std::vector<Match>&)> find) {
    const SpatialOrder order(count, position, execution);
    return make_list(
        count, values, execution, [&](std::size_t turn) { return order[turn]; },
        [&](std::size_t turn, std::vector<Match>& found) { find(order[turn], found); });
}

}  // namespace gts_bbox

void gts_bb_list_free(GtsBBList* list) {
    delete static_cast<gts_bbox::OwningList*>(list);
}
