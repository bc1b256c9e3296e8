#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "runtime/work.hpp"

namespace gts_bbox {

/// Items sorted into numbered groups, within which they keep their order.
template <class Item>
class Groups {
public:
    Groups() = default;

    /// Calls `list(add)` twice, which must call `add(group, item)` alike both times.
    template <class List>
    Groups(std::size_t count, List list) : starts_(count + 2) {
        std::size_t turn = 0;
        list([&](std::size_t group, const Item&) {
            spend_in_turn(turn++);
            ++starts_[group + 2];
        });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        list([&](std::size_t group, const Item& item) { items_[starts_[group + 1]++] = item; });
        starts_.pop_back();
    }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::size_t item_count() const { return items_.size(); }
    std::span<const Item> operator[](std::size_t group) const {
        return {items_.data() + starts_[group], starts_[group + 1] - starts_[group]};
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<Item> items_;
};

/// Calls `visit` with each longest run of items that have the same `key`.
template <class Range, class Key, class Visit>
void for_each_equal_run(Range&& items, Key key, Visit visit) {
    const std::span all(items);
    for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
        do {
            spend_in_turn(end++);
        } while (end < all.size() && key(all[end]) == key(all[first]));
        visit(all.subspan(first, end - first));
    }
}

}  // namespace gts_bbox
