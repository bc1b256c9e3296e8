#include "solid/nesting/box_ranks.hpp"

#include <algorithm>
#include <span>

#include "runtime/work.hpp"

namespace gts_bbox {

BoxRanks::BoxRanks(std::vector<Item> items) : items_(std::move(items)), subtrees_(items_.size()) {
    build(0, items_.size());
}

void BoxRanks::build(std::size_t begin, std::size_t end) {
    if (begin == end) return;
    const std::span items(&items_[begin], end - begin);
    const std::size_t middle = (begin + end) / 2;
    spend(items.size() / 8);
    Box3 lows = Box3::empty();
    Box3 highs = Box3::empty();
    Subtree& own = subtrees_[middle] = {{}, none, 0};
    for (const Item& item : items) {
        lows.widen(item.box.low);
        highs.widen(item.box.high);
        own.least_rank = std::min(own.least_rank, item.rank);
        own.most_rank = std::max(own.most_rank, item.rank);
    }
    own.box = {lows.low, highs.high};
    const bool is_by_low = size_of(lows) > size_of(highs);
    const Box3& spread = is_by_low ? lows : highs;
    const std::size_t axis = largest_axis(spread.high - spread.low);
    // Smaller boxes first, as searches then meet the least ranks early.
    std::ranges::nth_element(
        items, items.begin() + static_cast<std::ptrdiff_t>(middle - begin), {},
        [&](const Item& item) {
            return std::pair(is_by_low ? -item.box.low[axis] : item.box.high[axis], item.rank);
        });
    build(begin, middle);
    build(middle + 1, end);
}

template <class Enter, class Visit>
void BoxRanks::search(std::size_t begin, std::size_t end, Enter& enter, Visit& visit) const {
    const std::size_t middle = (begin + end) / 2;
    if (begin == end || !enter(subtrees_[middle])) return;
    search(begin, middle, enter, visit);
    visit(items_[middle]);
    search(middle + 1, end, enter, visit);
}

std::uint32_t BoxRanks::next_around(const Box3& box, std::uint32_t floor) const {
    std::uint32_t best = none;
    std::size_t steps = 0;
    const auto enter = [&](const Subtree& subtree) {
        ++steps;
        return subtree.most_rank > floor && subtree.least_rank < best && encloses(subtree.box, box);
    };
    const auto visit = [&](const Item& item) {
        if (item.rank > floor && item.rank < best && encloses(item.box, box)) best = item.rank;
    };
    search(0, items_.size(), enter, visit);
    spend(steps / 4);
    return best;
}

bool BoxRanks::is_any_overlapping(const Box3& box) const {
    bool is_found = false;
    const auto enter = [&](const Subtree& subtree) {
        return !is_found && overlaps(subtree.box, box);
    };
    const auto visit = [&](const Item& item) { is_found = is_found || overlaps(item.box, box); };
    search(0, items_.size(), enter, visit);
    return is_found;
}

void BoxRanks::visit_overlapping(const Box3& box, FunctionRef<void(std::uint32_t)> visit) const {
    const auto enter = [&](const Subtree& subtree) { return overlaps(subtree.box, box); };
    const auto visit_item = [&](const Item& item) {
        spend(1);
        if (overlaps(item.box, box)) visit(item.rank);
    };
    search(0, items_.size(), enter, visit_item);
}

}  // namespace gts_bbox
