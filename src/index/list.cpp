#include "index/list.hpp"

#include <cstdlib>
#include <numeric>

#include "index/batch.hpp"

namespace gts_bbox {
namespace {

struct OwningList : GtsBBList {
    /// Large zeroed blocks cost nothing until they are touched, so rows without entries are free.
    explicit OwningList(std::size_t rows)
        : GtsBBList{},
          starts(static_cast<std::int64_t*>(std::calloc(rows + 1, sizeof(std::int64_t)))) {
        if (starts == nullptr) throw std::bad_alloc();
        count = rows;
        offsets = starts;
    }
    OwningList(const OwningList&) = delete;
    OwningList& operator=(const OwningList&) = delete;
    ~OwningList() { std::free(starts); }

    void allocate(std::size_t entries, ListColumns columns) {
        ids = (id_storage = Buffer<std::int64_t>(entries)).begin();
        if (columns == ListColumns::ids) return;
        values = (value_storage = Buffer<double>(entries)).begin();
        if (columns == ListColumns::ids_and_values) return;
        facings = (facing_storage = Buffer<std::int8_t>(entries)).begin();
    }

    std::int64_t* starts;
    Buffer<std::int64_t> id_storage;
    Buffer<double> value_storage;
    Buffer<std::int8_t> facing_storage;
};

/// Rows that wait for their place in a list. Only the wanted columns are kept.
struct WaitingRows {
    std::vector<Id> ids;
    std::vector<double> values;
    std::vector<std::int8_t> facings;

    void append(std::span<const ListEntry> row, ListColumns columns) {
        for (const ListEntry& entry : row) {
            spend_in_turn(ids.size());
            ids.push_back(entry.id);
            if (columns != ListColumns::ids) values.push_back(entry.value);
            if (columns == ListColumns::ids_values_and_facings)
                facings.push_back(static_cast<std::int8_t>(entry.facing));
        }
    }

    void copy(std::size_t first, std::size_t count, OwningList& list, std::size_t place) const {
        constexpr std::size_t at_once = 1 << 16;
        for (std::size_t done = 0; done < count; done += at_once) {
            const std::size_t size = std::min(at_once, count - done);
            const auto copy_column = [&](const auto& from, auto& to) {
                if (!from.empty()) std::copy_n(&from[first + done], size, &to[place + done]);
            };
            copy_column(ids, list.id_storage);
            copy_column(values, list.value_storage);
            copy_column(facings, list.facing_storage);
            spend(size / 8);
        }
    }
};

}  // namespace

GtsBBList* make_list_by_position(std::size_t count, ListColumns columns, const Execution& execution,
                                 FunctionRef<Point(std::size_t)> position, FindRow find_row) {
    const SpatialOrder order(count, position, execution);
    return make_list(
        count, columns, execution, [&](std::size_t turn) { return order[turn]; },
        [&](std::size_t turn, std::vector<ListEntry>& found) { find_row(order[turn], found); });
}

GtsBBList* make_list(std::span<const std::array<std::int64_t, 2>> pairs) {
    auto list = std::make_unique<OwningList>(pairs.size());
    list->allocate(2 * pairs.size(), ListColumns::ids);
    for (std::size_t row = 0; row < pairs.size(); ++row) {
        std::ranges::copy(pairs[row], &list->id_storage[2 * row]);
        list->starts[row + 1] = list->starts[row] + 2;
    }
    return list.release();
}

GtsBBList* make_list(std::size_t count, ListColumns columns, const Execution& execution,
                     FunctionRef<std::size_t(std::size_t)> row_in, FindRow find_in_turn) {
    auto list = std::make_unique<OwningList>(count);
    std::int64_t* const starts = list->starts;
    std::vector<WaitingRows> runs((count + rows_per_run - 1) / rows_per_run);
    parallel_for(count, rows_per_run, execution, [&](std::size_t begin, std::size_t end) {
        WaitingRows run;
        std::vector<ListEntry> found;
        for (std::size_t turn = begin; turn < end; ++turn) {
            found.clear();
            find_in_turn(turn, found);
            run.append(found, columns);
            starts[row_in(turn) + 1] = std::ssize(found);
        }
        runs[begin / rows_per_run] = std::move(run);
    });
    std::partial_sum(starts, starts + count + 1, starts);

    list->allocate(starts[count], columns);
    parallel_for(count, rows_per_run, execution.unreported(),
                 [&](std::size_t begin, std::size_t end) {
                     const WaitingRows run = std::move(runs[begin / rows_per_run]);
                     // The rows lie all over the list, so their places are fetched together, ahead
                     // of the copies.
                     std::array<std::array<std::int64_t, 2>, rows_per_run> places;
                     for (std::size_t turn = begin; turn < end; ++turn) {
                         const std::size_t row = row_in(turn);
                         places[turn - begin] = {starts[row], starts[row + 1]};
                         __builtin_prefetch(list->id_storage.begin() + starts[row], 1);
                         __builtin_prefetch(list->id_storage.begin() + starts[row + 1], 1);
                     }
                     std::size_t copied = 0;
                     for (const auto [first, last] : std::span(places).first(end - begin)) {
                         run.copy(copied, last - first, *list, first);
                         copied += last - first;
                     }
                 });
    return list.release();
}

GtsBBList* make_list(std::size_t count, std::vector<std::vector<IdPair>> lots,
                     const Execution& execution) {
    auto list = std::make_unique<OwningList>(count);
    std::int64_t* const starts = list->starts;
    std::size_t entries = 0;
    for (const std::vector<IdPair>& lot : lots) {
        for (const IdPair& pair : lot) {
            spend_in_turn(entries++);
            ++starts[pair[0]];
        }
    }
    list->allocate(entries, ListColumns::ids);
    if (entries == 0) return list.release();

    // Each row is filled from its end, which leaves its start behind.
    std::partial_sum(starts, starts + count + 1, starts);
    for (std::vector<IdPair>& lot : lots) {
        for (const auto& [row, id] : lot) {
            spend_in_turn(--entries);
            list->id_storage[--starts[row]] = id;
        }
        lot = {};
    }
    parallel_for(count, 64 * rows_per_run, execution.unreported(),
                 [&](std::size_t begin, std::size_t end) {
                     for (std::size_t row = begin; row < end; ++row) {
                         const std::span ids(list->id_storage.begin() + starts[row],
                                             starts[row + 1] - starts[row]);
                         if (ids.size() > 1) sort_in_steps(ids);
                         if (ids.size() > 16) spend(ids.size());
                     }
                 });
    return list.release();
}

}  // namespace gts_bbox

void gts_bb_list_free(GtsBBList* list) {
    delete static_cast<gts_bbox::OwningList*>(list);
}
