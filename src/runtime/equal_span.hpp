#pragma once

#include <algorithm>
#include <span>

namespace gts_bbox {

/// The items whose `key` is `value`. It stands in for `std::ranges::equal_range`, whose result
/// Clang 14 cannot compile with libstdc++.
template <class Item, class Value, class Key>
std::span<Item> equal_span(std::span<Item> sorted, const Value& value, Key key) {
    const auto begin = std::ranges::lower_bound(sorted, value, {}, key);
    return {begin, std::ranges::upper_bound(begin, sorted.end(), value, {}, key)};
}

}  // namespace gts_bbox
