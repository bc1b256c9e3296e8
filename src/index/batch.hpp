// Running a query over the rows of a batch, and writing its results.
#pragma once

#include <algorithm>
#include <span>

#include "batch/spatial_order.hpp"
#include "index/call.hpp"
#include "runtime/team.hpp"

namespace gts_bbox {

/// What a row with unusable numbers gets.
inline constexpr Match invalid_row = Match::none(not_a_number);

template <class T>
void write_row(T* output, std::size_t row, std::type_identity_t<T> value) {
    if (output != nullptr) output[row] = value;
}

inline void write_row(double* output, std::size_t row, const Point& value) {
    if (output != nullptr) std::memcpy(output + 3 * row, value.data(), sizeof value);
}

/// As a row-major matrix of 4 by 4.
inline void write_row(double* output, std::size_t row, const Pose& pose) {
    if (output == nullptr) return;
    for (std::size_t i = 0; i < 3; ++i) {
        std::ranges::copy(pose.rows[i], output + 16 * row + 4 * i);
        output[16 * row + 4 * i + 3] = pose.shift[i];
    }
    std::ranges::copy(std::array{0.0, 0.0, 0.0, 1.0}, output + 16 * row + 12);
}

inline void write_match(double* values, std::int64_t* ids, std::size_t row, const Match& match) {
    write_row(values, row, match.value);
    write_row(ids, row, match.is_found() ? std::int64_t{match.id} : -1);
}

inline constexpr std::size_t rows_per_run = 256;

struct PointQuery {
    std::size_t row;
    Point point;
    const void* later_row;  ///< one of the next run, which a short query does well to prefetch
};

/// Calls `handle` with runs of queries that lie close together, from several threads.
template <class Handle>
void for_each_run(const PointRows& points, const Execution& execution, const Handle& handle) {
    const auto sort_and_handle = [&] {
        const SpatialOrder order(
            points.count, [&](std::size_t row) { return points.points[row]; }, execution);
        parallel_for(
            points.count, rows_per_run, execution, [&](std::size_t begin, std::size_t end) {
                // Fetching the scattered rows in one loop lets their cache misses overlap.
                std::array<PointQuery, rows_per_run> run;
                for (std::size_t turn = begin; turn < end; ++turn) {
                    const std::size_t later =
                        order[std::min(turn + rows_per_run, points.count - 1)];
                    run[turn - begin] = {order[turn], points.points[order[turn]],
                                         points.points.data + later * points.points.stride};
                }
                handle(std::span<const PointQuery>(run.data(), end - begin));
            });
    };
    if (points.count <= rows_per_run) return sort_and_handle();
    const Team team;
    sort_and_handle();
}

/// Writes `answer(p)` for each usable row, and `fallback` for the others.
template <class T, class Answer>
void answer_each(const PointRows& rows, const Call& call, T* output,
                 std::type_identity_t<T> fallback, Answer answer) {
    for_each_run(rows, call.execution(), [&](auto run) {
        // All answers come first: a write to a scattered row misses the cache, and would hold up
        // the next search.
        std::array<T, rows_per_run> answers;
        for (std::size_t i = 0; i < run.size(); ++i) {
            __builtin_prefetch(run[i].later_row);
            answers[i] = is_in_range(run[i].point) ? answer(run[i].point) : fallback;
        }
        for (std::size_t i = 0; i < run.size(); ++i) write_row(output, run[i].row, answers[i]);
    });
}

}  // namespace gts_bbox
