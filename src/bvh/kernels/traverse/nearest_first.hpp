// The stack of a depth-first search that takes the nearest child first.
#pragma once

#include <cassert>

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// A child yet to be entered, and a lower bound on what it can offer.
struct Pending {
    Child child;
    float bound;
};

/// Returns the child of least bound among `lanes`, and pushes the others. Sorting those too costs
/// more than it saves.
template <Shape shape, std::size_t lines>
Child take_nearest(const Bvh& bvh, const Node& node, unsigned lanes, Float8 bound, Pending*& top) {
    // Most often these are all. Their memory is then on its way while the branches below fail.
    prefetch<shape, lines>(bvh, node.children[std::countr_zero(lanes) % node_width]);
    prefetch<shape, lines>(bvh, node.children[std::bit_width(lanes | 1) - 1]);
    if (lanes == 0) return no_child;
    unsigned lane = pop_lowest(lanes);
    if (lanes == 0) return node.children[lane];

    float bounds[node_width];
    bound.store(bounds);
    Pending nearest{node.children[lane], bounds[lane]};
    do {
        lane = pop_lowest(lanes);
        const Pending other{node.children[lane], bounds[lane]};
        prefetch<shape, lines>(bvh, other.child);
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

/// The children of a node that are worth entering, and a lower bound on what each can offer.
template <class Bounds>
struct Openings {
    unsigned lanes;
    Bounds bound;
};

/// The search itself. A `Probe` gives a node's `openings` in floats, and its `precise_openings` in
/// doubles. It drops what has come to lie beyond its `reach` or `precise_reach`, which its
/// `visit_packet` and `visit_copies` may lower.
template <class Probe>
class NearestFirst {
public:
    static constexpr Shape shape = Probe::shape;

    NearestFirst(const Bvh& bvh, Probe& probe) : bvh_(bvh), probe_(probe) {}

    /// Searches under some lanes of a node.
    void search(const Node& node, unsigned lanes) { search_in_floats(node, lanes, stack_); }

private:
    void search_in_floats(const Node& start, unsigned start_lanes, Pending* const bottom) {
        Pending* top = bottom;
        const Node* node = &start;
        for (unsigned allowed = start_lanes;; allowed = node->used_lanes) {
            Child current = no_child;
            if (node->kind == NodeKind::plain && !probe_.needs_doubles()) [[likely]] {
                assert(top + node_width <= std::end(stack_));
                const auto [lanes, bound] = probe_.openings(*node);
                current = take_nearest<shape, Probe::lines_read>(bvh_, *node, lanes & allowed,
                                                                 bound, top);
            } else {
                search_in_doubles(*node, allowed, top);
            }
            while (is_leaf(current)) {
                if (current != no_child) probe_.visit_packet(packet_of(current));
                do {
                    if (top == bottom) return;
                } while ((--top)->bound > probe_.reach());
                current = top->child;
            }
            node = &bvh_.nodes[current];
        }
    }

    /// Its bounds do not fit the stack, so it recurses.
    [[gnu::noinline, gnu::flatten]] void search_in_doubles(const Node& node, unsigned allowed,
                                                           Pending* top) {
        if (node.kind == NodeKind::repeated) return probe_.visit_copies(node);
        double bounds[node_width];
        unsigned lanes = allowed & open_precisely(node, bounds);
        for (unsigned left = lanes; left != 0;)
            prefetch_precisely<shape>(bvh_, node, node.children[pop_lowest(left)]);
        while (lanes != 0) {
            const unsigned lane = least_lane(bounds, lanes);
            if (bounds[lane] > probe_.precise_reach()) return;
            lanes &= ~(1U << lane);
            if (const Child child = node.children[lane]; is_leaf(child)) {
                probe_.visit_packet(packet_of(child));
            } else {
                search_in_floats(bvh_.nodes[child], bvh_.nodes[child].used_lanes, top);
            }
        }
    }

    /// Out of line, to keep its many temporaries out of each level of the recursion.
    [[gnu::noinline, gnu::flatten]] unsigned open_precisely(const Node& node, double* bounds) {
        const auto [lanes, bound] = probe_.precise_openings(node);
        bound.store(bounds);
        return lanes;
    }

    const Bvh& bvh_;
    Probe& probe_;
    Pending stack_[stack_capacity];
};

}  // namespace gts_bbox::GTS_BBOX_ISA
