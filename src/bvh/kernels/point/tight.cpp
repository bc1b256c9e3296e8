// The distances from many points to triangles, where each is known to be just under its limit.
// Lowering a limit would then gain little, so the searches go breadth first, all in one queue.
#include "bvh/kernels/point/near.hpp"

namespace gts_bbox::GTS_BBOX_ISA {
namespace {

constexpr std::size_t queries_at_once = 16;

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

class TightSearch {
public:
    TightSearch(const Bvh& bvh, std::span<const ClosestQuery> queries)
        : bvh_(bvh), queries_(queries) {
        for (std::size_t i = 0; i < queries.size(); ++i) {
            local_[i] = vec_cast<float>(
                bvh.frame.to_local_within(queries[i].point, Frame::farthest_for_floats));
            reach_[i] = local_reach(bvh.frame, queries[i].limit);
            precise_reach_[i] = precise_reach_of(queries[i].limit);
            least_[i] = Double4(no_limit);
            nodes_.children[i] = bvh.root();
            nodes_.queries[i] = static_cast<std::int32_t>(i);
        }
        nodes_.size = queries.size();
    }

    void run(double* distances) {
        std::size_t next = 0;
        for (; next < nodes_.size && nodes_.size <= Tasks::capacity; ++next) {
            const Node& node = bvh_.nodes[nodes_.children[next]];
            const std::int32_t query = nodes_.queries[next];
            const Float8 bounds =
                distance2_to_children<Shape::triangle>(node, vec_cast<Float8>(local_[query]));
            const unsigned lanes = (bounds <= Float8(reach_[query])).bits() & node.used_lanes;
            const unsigned inner = inner_lanes(node);
            if (node.kind != NodeKind::plain) [[unlikely]]
                break;
            nodes_.add(node, lanes & inner, query);
            leaves_.add(node, lanes & ~inner, query);
            if (leaves_.size > Tasks::capacity) [[unlikely]]
                measure_leaves();
        }
        spend(next);
        const bool is_complete = next == nodes_.size;
        if (is_complete) measure_leaves();
        for (std::size_t i = 0; i < queries_.size(); ++i) {
            const double distance = sqrt(min_of_lanes(least_[i])[0]);
            distances[i] = is_complete && distance <= queries_[i].limit
                               ? distance
                               : std::numeric_limits<double>::quiet_NaN();
        }
    }

private:
    void measure_leaves() {
        const auto point = [&](std::size_t task) {
            return vec_cast<Double4>(queries_[leaves_.queries[task]].point);
        };
        std::size_t kept = 0;
        for (std::size_t task = 0; task < leaves_.size; ++task) {
            const bool is_beyond = is_packet_beyond<Shape::triangle>(
                bvh_, packet_of(leaves_.children[task]), point(task),
                precise_reach_[leaves_.queries[task]]);
            leaves_.children[kept] = leaves_.children[task];
            leaves_.queries[kept] = leaves_.queries[task];
            kept += static_cast<std::size_t>(!is_beyond);
        }
        for (std::size_t task = 0; task < kept; ++task) {
            Double4& least = least_[leaves_.queries[task]];
            least = min(least, distance2_to_packet<Shape::triangle>(
                                   bvh_, packet_of(leaves_.children[task]), point(task)));
        }
        spend(std::exchange(leaves_.size, 0));
    }

    Double4 least_[queries_at_once];  ///< squared
    const Bvh& bvh_;
    std::span<const ClosestQuery> queries_;
    Vec3<float> local_[queries_at_once];
    float reach_[queries_at_once];
    double precise_reach_[queries_at_once];
    Tasks nodes_;
    Tasks leaves_;
};

}  // namespace

[[gnu::flatten]] void distance_to_each(const Bvh& bvh, std::span<const ClosestQuery> queries,
                                       double* distances) {
    for (std::size_t first = 0; first < queries.size(); first += queries_at_once) {
        TightSearch(bvh, queries.subspan(first, std::min(queries_at_once, queries.size() - first)))
            .run(distances + first);
    }
}

}  // namespace gts_bbox::GTS_BBOX_ISA
