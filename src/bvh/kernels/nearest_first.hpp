// Depth-first search, nearest child first.
#pragma once

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The children of a node that are worth entering, and a lower bound on what each can offer.
struct Openings {
    unsigned lanes;
    Float8 bound;
};

struct Pending {
    Child child;
    float bound;
};

/// Returns the child of least bound among `lanes`, and pushes the others. Sorting those too costs
/// more than it saves.
template <Shape shape>
Child take_nearest(const Bvh& bvh, const Node& node, unsigned lanes, Float8 bound, Pending*& top) {
    if (lanes == 0) return no_child;
    unsigned lane = pop_lowest(lanes);
    if (lanes == 0) return node.children[lane];

    float bounds[node_width];
    bound.store(bounds);
    Pending nearest{node.children[lane], bounds[lane]};
    prefetch<shape>(bvh, nearest.child);
    do {
        lane = pop_lowest(lanes);
        const Pending other{node.children[lane], bounds[lane]};
        prefetch<shape>(bvh, other.child);
        // A swap in arithmetic, since a branch here would be a coin toss.
        const auto kept = std::bit_cast<std::uint64_t>(nearest);
        const auto met = std::bit_cast<std::uint64_t>(other);
        const std::uint64_t swap =
            (kept ^ met) & -static_cast<std::uint64_t>(other.bound < nearest.bound);
        nearest = std::bit_cast<Pending>(kept ^ swap);
        *top++ = std::bit_cast<Pending>(met ^ swap);
    } while (lanes != 0);
    return nearest.child;
}

/// Searches under some lanes of a node, and drops any child whose bound has come to exceed `reach`.
/// `open(node)` gives a node's Openings. `visit(packet)` may lower `reach`.
template <Shape shape, class Open, class Visit>
void search_nearest_first(const Bvh& bvh, const Node& start, unsigned start_lanes,
                          const float& reach, Open open, Visit visit) {
    Pending stack[stack_capacity];
    Pending* top = stack;
    const Node* node = &start;
    for (unsigned allowed = start_lanes;; allowed = node->used_lanes) {
        const auto [lanes, bound] = open(*node);
        Child current = take_nearest<shape>(bvh, *node, lanes & allowed, bound, top);
        while (is_leaf(current)) {
            if (current != no_child) visit(packet_of(current));
            do {
                if (top == stack) return;
            } while ((--top)->bound > reach);
            current = top->child;
        }
        node = &bvh.nodes[current];
    }
}

}  // namespace gts_bbox::GTS_BBOX_ISA
