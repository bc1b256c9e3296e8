// Depth-first search, in slot order.
#pragma once

#include <cassert>

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// `open(index)` gives the lanes of that node to enter. `visit(packet)` returns whether to go on.
template <class Open, class Visit>
void search_in_order(const Bvh& bvh, Open open, Visit visit) {
    Child stack[stack_capacity];
    std::size_t pending = 0;
    Steps steps;
    for (Child current = bvh.root();;) {
        if (is_leaf(current)) {
            steps.at_packet();
            if (!visit(packet_of(current))) break;
        } else {
            steps.at_node();
            assert(pending + node_width <= stack_capacity);
            const Node& node = bvh.nodes[current];
            if (unsigned lanes = open(current) & node.used_lanes; lanes != 0) {
                current = node.children[pop_lowest(lanes)];
                // Last child first, so that they come off the stack in order.
                for (std::size_t lane = node_width; lane-- > 1;) {
                    stack[pending] = node.children[lane];
                    pending += lanes >> lane & 1;
                }
                continue;
            }
        }
        if (pending == 0) break;
        current = stack[--pending];
    }
    steps.finish();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
