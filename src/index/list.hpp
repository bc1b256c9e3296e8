// Results of varying length.
#pragma once

#include <gts-bbox/index.h>

#include "bvh/query/pairs.hpp"

namespace gts_bbox {

enum class ListColumns { ids, ids_and_values, ids_values_and_facings };

/// Appends a row's entries.
using FindRow = FunctionRef<void(std::size_t row, std::vector<ListEntry>& found)>;

/// A list of `count` rows. They are taken in the spatial order of their `position`, if they have
/// one.
GtsBBList* make_list(std::size_t count, ListColumns columns, const Execution& execution,
                     std::optional<FunctionRef<Point(std::size_t row)>> position, FindRow find);

/// A list of `count` rows, in which the first id of each pair is the row of the second.
GtsBBList* make_list(std::size_t count, std::vector<std::vector<IdPair>> lots,
                     const Execution& execution);

}  // namespace gts_bbox
