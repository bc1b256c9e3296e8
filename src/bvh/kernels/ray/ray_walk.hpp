// One ray's front-to-back search of a ray tree, cut into steps. Through instances, it has one stack
// for both levels.
#pragma once

#include "bvh/kernels/ray/ray_stack.hpp"
#include "bvh/kernels/ray/tracer.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

struct RayWalk {
    /// A tree, and the ray in its local units.
    struct Level {
        Slabs slabs;
        std::uint32_t floor;  ///< of the stack
        LocalClock<double> clock;
        const Bvh* bvh;
        // Of the nodes and of the packets, so that an address takes no branch.
        const std::byte* starts[2];
        std::uint32_t strides[2];
    };

    template <class Packet>
    HopKind enter(const Bvh& bvh, const RayTree& tree, const Packet* packets,
                  const Course& course) {
        const LocalRay local(bvh.frame, course);
        level = {Slabs(local),
                 static_cast<std::uint32_t>(stack.push_end()),
                 local.clock,
                 &bvh,
                 {reinterpret_cast<const std::byte*>(tree.nodes.begin()),
                  reinterpret_cast<const std::byte*>(packets)},
                 {sizeof(RayNode), sizeof(Packet)}};
        index = index_of(tree.root);
        place = level.starts[0] + std::size_t{index} * sizeof(RayNode);
        return kind_of(tree.root);
    }

    HopKind enter(const Bvh& bvh, const RayTree& tree, const Course& course) {
        sight = Sight(course);
        return enter(bvh, tree,
                     reinterpret_cast<const std::array<CornerLanes, 3>*>(bvh.corners.begin()),
                     course);
    }

    HopKind go_on() {
        const Hop hop = stack.pop();
        const std::size_t stride = level.strides[hop % 2];
        // A special node counts as a node here, and the end as the first packet.
        const std::byte* next = level.starts[hop % 2] + index_of(hop) * stride;
        prefetch_lines<4>(reinterpret_cast<std::uintptr_t>(next));
        __builtin_prefetch(next + stride - 1);
        index = index_of(hop);
        place = next;
        return kind_of(hop);
    }

    template <class T>
    [[nodiscard]] const T* at() const {
        return reinterpret_cast<const T*>(place);
    }

    /// Follows the tracer's end.
    void shorten() {
        const float to = level.clock.end(tracer.t_max, level.bvh->frame);
        level.slabs.end_at(to);
        stack.cull(level.floor, to);
    }

    Level level;
    const std::byte* place;  ///< of the next node or packet
    std::uint32_t index;     ///< of that
    /// Few searches need more, and all stacks together should fit the first cache.
    RayStack<48> stack;
    Tracer tracer;
    Sight sight;
    Level above;  ///< while it is in an instance
    double t_max_above;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
