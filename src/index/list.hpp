// Results of varying length.
#pragma once

#include <gts-bbox/index.h>

#include "contact/pairs.hpp"

namespace gts_bbox {

enum class ListColumns { ids, ids_and_values, ids_values_and_facings };

/// Puts the entries of a row, or of the row that comes in that turn, in an empty vector.
using FindRow = FunctionRef<void(std::size_t, std::vector<ListEntry>& found)>;

/// A list of `count` rows, which are taken in turn.
GtsBBList* make_list(std::size_t count, ListColumns columns, const Execution& execution,
                     FunctionRef<std::size_t(std::size_t turn)> row_in, FindRow find_in_turn);

/// The same, in the spatial order of the rows.
GtsBBList* make_list_by_position(std::size_t count, ListColumns columns, const Execution& execution,
                                 FunctionRef<Point(std::size_t row)> position, FindRow find_row);

/// A row for each pair.
GtsBBList* make_list(std::span<const std::array<std::int64_t, 2>> pairs);

/// A list of `count` rows, in which the first id of each pair is the row of the second.
GtsBBList* make_list(std::size_t count, std::vector<std::vector<IdPair>> lots,
                     const Execution& execution);

}  // namespace gts_bbox
