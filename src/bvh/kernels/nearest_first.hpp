// The depth-first search that distance and ray queries share.
#pragma once

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The children of a node that are worth entering, and a lower bound on what each can offer.
struct Openings {
    unsigned lanes;
    Float8 bound;
};

/// Goes on with the child of least bound, and drops any whose bound has come to exceed `reach`.
/// `open(node)` gives a node's Openings. `visit(packet)` may lower `reach`.
template <class Open, class Visit>
void search_nearest_first(const Bvh& bvh, const float& reach, Open open, Visit visit) {
    Child children[stack_capacity];
    float bounds[stack_capacity];
    std::size_t pending = 0;
    Child current = bvh.root();
    for (;;) {
        if (is_leaf(current)) {
            visit(packet_of(current));
        } else {
            const Node& node = bvh.nodes[current];
            auto [lanes, bound] = open(node);
            lanes &= node.used_lanes;
            if (lanes != 0) {
                unsigned lane = pop_lowest(lanes);
                current = node.children[lane];
                if (lanes == 0) continue;

                float lane_bounds[node_width];
                bound.store(lane_bounds);
                const std::size_t base = pending;
                children[pending] = current;
                bounds[pending++] = lane_bounds[lane];
                do {
                    lane = pop_lowest(lanes);
                    std::size_t place = pending++;
                    for (; place > base && bounds[place - 1] < lane_bounds[lane]; --place) {
                        children[place] = children[place - 1];
                        bounds[place] = bounds[place - 1];
                    }
                    children[place] = node.children[lane];
                    bounds[place] = lane_bounds[lane];
                } while (lanes != 0);
            }
        }
        do {
            if (pending == 0) return;
        } while (bounds[--pending] > reach);
        current = children[pending];
    }
}

}  // namespace gts_bbox::GTS_BBOX_ISA
