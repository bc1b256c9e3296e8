// Running a query over the rows of a batch, and writing its results.
#pragma once

#include <algorithm>
#include <span>

#include "batch/spatial_order.hpp"
#include "bvh/query/nearest.hpp"
#include "index/arguments.hpp"

namespace gts_bbox {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr Point no_point{not_a_number, not_a_number, not_a_number};

/// What a row with unusable numbers gets.
inline constexpr Match invalid_row{.value = not_a_number};

template <class T>
void write_row(T* output, std::size_t row, std::type_identity_t<T> value) {
    if (output != nullptr) output[row] = value;
}

inline void write_row(double* output, std::size_t row, const Point& value) {
    if (output != nullptr) std::memcpy(output + 3 * row, value.data(), sizeof value);
}

inline void write_match(double* values, std::int64_t* ids, std::size_t row, const Match& match) {
    write_row(values, row, match.value);
    write_row(ids, row, match.is_found() ? std::int64_t{match.id} : -1);
}

inline constexpr std::size_t rows_per_run = 256;

struct PointQuery {
    std::size_t row;
    Point point;
};

/// Calls `handle` with runs of queries that lie close together, from several threads.
void for_each_run(const PointRows& points, const Execution& execution,
                  FunctionRef<void(std::span<const PointQuery>)> handle);

/// Whether a list holds the values of its matches.
enum class ListValues { omitted, kept };

/// A list of `count` rows, in which row `row_in_turn(i)` holds what `find(i, found)` leaves in
/// `found`. That starts empty.
GtsBBList* make_list(std::size_t count, ListValues values, const Execution& execution,
                     FunctionRef<std::size_t(std::size_t turn)> row_in_turn,
                     FunctionRef<void(std::size_t turn, std::vector<Match>& found)> find);

/// The same, taking the rows in the spatial order of `position(row)`.
GtsBBList* make_list_by_position(
    std::size_t count, ListValues values, const Execution& execution,
    FunctionRef<Point(std::size_t row)> position,
    FunctionRef<void(std::size_t row, std::vector<Match>& found)> find);

}  // namespace gts_bbox
