#include "scene/part_tree.hpp"

namespace gts_bbox {
namespace {

double area_of(const Box3& box) {
    return box_area(box.high - box.low);
}

Box3 joined(Box3 box, const Box3& other) {
    box.widen(other);
    return box;
}

}  // namespace

void PartTree::reserve(std::size_t count) {
    if (count <= leaf_places_.size()) return;
    count = std::max(count, leaf_places_.size() + leaf_places_.size() / 8);
    forks_.reserve(count + 1);
    leaf_places_.reserve(count);
    leaf_places_.resize(count);
    if (forks_.empty()) forks_.emplace_back();
}

Box3 PartTree::box_at(Place place) const {
    const Fork& fork = forks_[place / 2];
    const std::size_t side = place % 2;
    return {{fork.low[0][side], fork.low[1][side], fork.low[2][side]},
            {fork.high[0][side], fork.high[1][side], fork.high[2][side]}};
}

void PartTree::hang(Child child, const Box3& box, Place place) {
    Fork& fork = forks_[place / 2];
    fork.children[place % 2] = child;
    for (std::size_t k = 0; k < 3; ++k) {
        fork.low[k][place % 2] = box.low[k];
        fork.high[k][place % 2] = box.high[k];
    }
    (child < leaf_flag ? forks_[child].place : leaf_places_[child - leaf_flag]) = place;
}

PartTree::Child PartTree::new_fork() {
    if (first_free_ == 0) {
        forks_.emplace_back();
        return forks_.size() - 1;
    }
    const Child fork = std::exchange(first_free_, forks_[first_free_].place);
    forks_[fork] = {};
    return fork;
}

void PartTree::free_fork(Child fork) {
    forks_[fork].place = std::exchange(first_free_, fork);
}

void PartTree::update_above(Place place, bool may_rebuild) {
    Child stalest = 0;
    for (Child index = place / 2; index != 0; index = forks_[index].place / 2) {
        Fork& fork = forks_[index];
        fork.count = count_at(2 * index) + count_at(2 * index + 1);
        if (++fork.edits > fork.count / 2 && fork.count >= 4) stalest = index;
        hang(index, joined(box_at(2 * index), box_at(2 * index + 1)), fork.place);
    }
    if (may_rebuild && stalest != 0) rebuild(forks_[stalest].place);
}

void PartTree::insert(Leaf leaf, const Box3& box, bool is_one_of_many) {
    if (forks_[0].count++ == 0) return hang(leaf_flag + leaf, box, root_place);
    Place place = root_place;
    while (!is_one_of_many && child_at(place) < leaf_flag &&
           area_of(box) < area_of(box_at(place))) {
        const Place first = 2 * child_at(place);
        const auto cost = [&](Place side) {
            return std::pair(area_of(joined(box_at(side), box)) - area_of(box_at(side)),
                             count_at(side));
        };
        place = first + (cost(first + 1) < cost(first) ? 1 : 0);
    }
    const Child fork = new_fork();
    if (child_at(place) < leaf_flag) forks_[fork].edits = forks_[child_at(place)].edits;
    hang(child_at(place), box_at(place), 2 * fork);
    hang(leaf_flag + leaf, box, 2 * fork + 1);
    hang(fork, box, place);
    update_above(2 * fork, !is_one_of_many);
}

void PartTree::remove(Leaf leaf) {
    if (--forks_[0].count == 0) return;
    const Place sibling = leaf_places_[leaf] ^ 1;
    const Place above = forks_[sibling / 2].place;
    hang(child_at(sibling), box_at(sibling), above);
    free_fork(sibling / 2);
    update_above(above, false);
}

void PartTree::rebuild(Place place) {
    if (size() == 0) return;
    std::vector<Item> items;
    std::vector<Child> old;
    try {
        items.reserve(count_at(place));
        old.reserve(count_at(place));
    } catch (const std::bad_alloc&) {
        return;  // it is right as it is
    }
    const auto take = [&](Place from) {
        const Child child = child_at(from);
        child < leaf_flag ? old.push_back(child)
                          : items.push_back({box_at(from), child - leaf_flag});
    };
    take(place);
    for (std::size_t i = 0; i < old.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
        take(2 * old[i]);
        take(2 * old[i] + 1);
    }
    std::ranges::sort(old, std::greater());
    for (const Child fork : old) free_fork(fork);
    build(items, place);
}

void PartTree::build(std::span<Item> items, Place place) {
    if (items.size() == 1) return hang(leaf_flag + items[0].leaf, items[0].box, place);
    Box3 whole = Box3::empty();
    Box3 centres = Box3::empty();
    double largest = 0;
    for (const Item& item : items) {
        whole.widen(item.box);
        centres.widen(centre_of(item.box));
        largest = max(largest, size_of(item.box));
    }
    // A floor would otherwise swell every fork on the way down to its centre.
    std::size_t middle = 0;
    if (largest > size_of(whole) / 2)
        middle = std::partition(items.begin(), items.end(),
                                [&](const Item& item) { return size_of(item.box) > largest / 4; }) -
                 items.begin();
    if (middle == 0 || middle == items.size()) {
        const std::size_t axis = largest_axis(centres.high - centres.low);
        const auto position = [&](const Item& item) {
            return item.box.low[axis] + item.box.high[axis];
        };
        middle = std::partition(items.begin(), items.end(),
                                [&](const Item& item) {
                                    return position(item) < centres.low[axis] + centres.high[axis];
                                }) -
                 items.begin();
        if (std::min(middle, items.size() - middle) <= items.size() / 8) {
            middle = items.size() / 2;
            std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(middle), {},
                                     position);
        }
    }
    const Child fork = new_fork();
    forks_[fork].count = items.size();
    hang(fork, whole, place);
    build(items.first(middle), 2 * fork);
    build(items.subspan(middle), 2 * fork + 1);
}

const char* PartTree::first_fault() const {
    if (size() == 0) return nullptr;
    return count_at(root_place) == size() ? first_fault_at(root_place) : "the root miscounts";
}

const char* PartTree::first_fault_at(Place place) const {
    const Child child = child_at(place);
    if ((child < leaf_flag ? forks_[child].place : leaf_places_[child - leaf_flag]) != place)
        return "a child does not know its place";
    if (child >= leaf_flag) return nullptr;
    if (count_at(place) != count_at(2 * child) + count_at(2 * child + 1))
        return "a fork has the wrong count";
    if (box_at(place) != joined(box_at(2 * child), box_at(2 * child + 1)))
        return "a fork has the wrong box";
    const char* fault = first_fault_at(2 * child);
    return fault != nullptr ? fault : first_fault_at(2 * child + 1);
}

}  // namespace gts_bbox
