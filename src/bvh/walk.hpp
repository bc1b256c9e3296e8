// The one scalar walk of a BVH. A query starts here, and gets a kernel of its own only where a
// benchmark pays for that.
#pragma once

#include <algorithm>
#include <array>

#include "bvh/extent.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

/// A node or a packet that a walk has come to.
struct Branch {
    Place place;
    Child child;
    unsigned depth;  ///< 1 for a child of the root
    double rank;     ///< if the walk has ranks
};

namespace detail {

template <class Enter, class Visit, class Rank>
bool walk_under(const Bvh& bvh, Child parent, unsigned depth, Enter& enter, Visit& visit,
                Rank& rank) {
    const Node& node = bvh.nodes[parent];
    spend(packet_width);
    std::array<Branch, node_width> storage;
    const std::span branches(storage.data(), node.child_count());
    for (unsigned lane = 0; lane < branches.size(); ++lane) {
        Branch own{static_cast<Place>(parent * node_width + lane), node.children[lane], depth, 0};
        unsigned turn = lane;
        if constexpr (!std::is_null_pointer_v<Rank>) {
            own.rank = rank(own.place);
            for (; turn > 0 && branches[turn - 1].rank > own.rank; --turn)
                branches[turn] = branches[turn - 1];
        }
        branches[turn] = own;
    }
    return std::ranges::all_of(branches, [&](const Branch& branch) {
        if (!enter(branch)) return true;
        if (!is_leaf(branch.child))
            return walk_under(bvh, branch.child, depth + 1, enter, visit, rank);
        spend(packet_width);
        bool goes_on = true;
        for (const Slot slot : bvh.slots_under(branch.child)) goes_on = goes_on && visit(slot);
        return goes_on;
    });
}

}  // namespace detail

/// Goes depth first into each branch for which `enter(branch)` holds, and calls `visit(slot)` on
/// the primitives that it reaches, for as long as that returns true. Returns whether it always did.
/// Siblings come in order of `rank(place)` if that is given, and otherwise in order of slot.
template <class Enter, class Visit, class Rank = std::nullptr_t>
bool walk(const Bvh& bvh, Enter enter, Visit visit, Rank rank = nullptr) {
    return bvh.size == 0 || detail::walk_under(bvh, bvh.root(), 1, enter, visit, rank);
}

/// For a walk that enters no packet.
template <class Enter>
void walk(const Bvh& bvh, Enter enter) {
    walk(bvh, enter, [](Slot) { return true; });
}

}  // namespace gts_bbox
