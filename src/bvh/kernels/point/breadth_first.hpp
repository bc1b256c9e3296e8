// Searches whose limits are only just above their answers. Lowering a limit would then gain little,
// so they go breadth first, all in one queue.
#pragma once

#include "bvh/kernels/point/near.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Children that are still to be tested, and for which query.
struct Tasks {
    static constexpr std::size_t capacity = 1024;

    void add(const Node& node, unsigned lanes, std::int32_t query) {
        Int8(query).store(queries + size);
        size = append_lanes(node.children, lanes, children + size) - children;
    }

    Child children[capacity + node_width];
    std::int32_t queries[capacity + node_width];
    std::size_t size = 0;
};

/// Calls `measure(leaves)` on lots of the packets that may be within each query's limit. Returns
/// false if it gave up.
template <Shape shape, std::size_t most_queries, class Measure>
bool search_breadth_first(const Bvh& bvh, std::span<const ClosestQuery> queries, Measure measure) {
    Vec3<float> local[most_queries];
    float reach[most_queries];
    Tasks nodes;
    Tasks leaves;
    for (const ClosestQuery& query : queries) {
        local[nodes.size] =
            vec_cast<float>(bvh.frame.to_local_within(query.point, Frame::farthest_for_floats));
        reach[nodes.size] = local_reach(bvh.frame, query.limit);
        nodes.children[nodes.size] = bvh.root();
        nodes.queries[nodes.size] = static_cast<std::int32_t>(nodes.size);
        ++nodes.size;
    }
    const auto flush = [&] {
        measure(leaves);
        spend(std::exchange(leaves.size, 0));
    };
    constexpr std::size_t lookahead = 12;
    std::size_t next = 0;
    for (; next < nodes.size && nodes.size <= Tasks::capacity; ++next) {
        prefetch<shape, NearProbe<shape>::lines_read>(
            bvh, nodes.children[std::min(next + lookahead, nodes.size - 1)]);
        const Node& node = bvh.nodes[nodes.children[next]];
        const std::int32_t query = nodes.queries[next];
        const Float8 bounds = distance2_to_children<shape>(node, vec_cast<Float8>(local[query]));
        const unsigned lanes = (bounds <= Float8(reach[query])).bits() & node.used_lanes;
        const unsigned inner = inner_lanes(node);
        if (node.kind != NodeKind::plain) [[unlikely]]
            break;
        nodes.add(node, lanes & inner, query);
        leaves.add(node, lanes & ~inner, query);
        if (leaves.size > Tasks::capacity) [[unlikely]]
            flush();
    }
    spend(next);
    if (next < nodes.size) return false;
    flush();
    return true;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
