// Triangles along many rays.
//
// One ray's search is a chain of cache misses and unpredictable branches. Here several rays take
// one step each in turn, and a step at a node has no branch, so the CPU overlaps them all.
#pragma once

#include "bvh/kernels/ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// One ray's front-to-back search.
class RayWalk {
public:
    /// Returns false if there is nothing to search.
    bool start(const Bvh& bvh, const Ray& ray, std::size_t row, const Kernels::RayVisitor& visit) {
        if (!probe_.start(bvh, ray, row, visit)) return false;
        path_[0] = {bvh.root(), all_lanes};
        depth_ = 1;
        is_at_leaf_ = 0;
        return true;
    }

    /// These are 0 or 1. If both are 0, the search is over.
    [[nodiscard]] std::size_t is_at_leaf() const { return is_at_leaf_; }
    [[nodiscard]] std::size_t is_at_node() const {
        return static_cast<std::size_t>(depth_ > 0) & ~is_at_leaf_;
    }

    /// Chooses the nearest child not yet tried. A node is tested anew each time the search returns
    /// to it, which spares sorting its children and drops those now out of reach.
    void choose_child(const Bvh& bvh) {
        Level& level = path_[depth_ - 1];
        const Node& node = bvh.nodes[level.node];
        const auto [entry, exit] = probe_.passage(node);
        const auto is_open =
            both(entry <= exit, Float8::Mask::from_bits(level.lanes & node.used_lanes));
        const Float8 order = select(is_open, entry, Float8(std::numeric_limits<float>::max()));
        const int lane = std::countr_zero((order <= min_of_lanes(order)).bits() | 0x80);
        const unsigned lanes = is_open.bits();
        has_child_ = is_any(lanes);
        child_ = node.children[lane] * has_child_;
        level.lanes = lanes & ~(1U << lane);
        is_level_done_ = 1 - is_any(level.lanes);
    }

    void enter_child(const Bvh& bvh) {
        prefetch<Shape::triangle, 5>(bvh, child_);
        const std::size_t kept = depth_ - is_level_done_;
        is_at_leaf_ = child_ / leaf_flag;
        depth_ = kept + has_child_ - is_at_leaf_;
        assert(kept <= max_depth);
        path_[kept] = {child_, all_lanes};
    }

    void step_at_leaf() {
        probe_.visit_packet(packet_of(child_));
        is_at_leaf_ = 0;
        if (probe_.is_over()) depth_ = 0;
    }

    void finish() { probe_.finish(); }

private:
    static constexpr unsigned all_lanes = 0xff;

    /// 1 or 0, by arithmetic that the compiler will not turn into a branch.
    static unsigned is_any(unsigned lanes) { return (lanes + all_lanes) >> node_width; }

    struct Level {
        Child node;
        unsigned lanes;  ///< not yet tried
    };

    RayProbe probe_;
    Child child_;
    unsigned has_child_;
    unsigned is_level_done_;
    std::size_t is_at_leaf_;
    std::size_t depth_;
    Level path_[max_depth + 1];
};

[[gnu::noinline, gnu::flatten]] inline void trace_in_turns(const Bvh& bvh,
                                                           std::span<const Ray> rays,
                                                           Kernels::RayVisitor visit) {
    constexpr std::size_t rays_at_once = 16;
    struct List {
        RayWalk* walks[rays_at_once + 1];
        std::size_t size = 0;

        void add_if(std::size_t condition, RayWalk* walk) {
            walks[size] = walk;
            size += condition;
        }
    };
    RayWalk walks[rays_at_once];
    List idle;
    List at_node;
    List at_leaf;
    for (RayWalk& walk : walks) idle.add_if(1, &walk);

    // Steps each walk in a list, and files it by where it is then.
    const auto step_each = [&](List& list, auto step) {
        const std::size_t count = std::exchange(list.size, 0);
        for (std::size_t i = 0; i < count; ++i) {
            RayWalk* walk = list.walks[i];
            step(*walk);
            const std::size_t is_at_node = walk->is_at_node();
            const std::size_t is_at_leaf = walk->is_at_leaf();
            at_node.add_if(is_at_node, walk);
            at_leaf.add_if(is_at_leaf, walk);
            idle.add_if(1 - is_at_node - is_at_leaf, walk);
        }
    };
    for (std::size_t row = 0; row < rays.size() || at_node.size + at_leaf.size > 0;) {
        for (; row < rays.size() && idle.size > 0; ++row) {
            RayWalk* walk = idle.walks[idle.size - 1];
            if (!walk->start(bvh, rays[row], row, visit)) continue;
            at_node.add_if(1, walk);
            --idle.size;
        }
        step_each(at_leaf, [&](RayWalk& walk) { walk.step_at_leaf(); });
        // A loop of its own, free of the stores whose addresses depend on its long chain.
        for (std::size_t i = 0; i < at_node.size; ++i) at_node.walks[i]->choose_child(bvh);
        step_each(at_node, [&](RayWalk& walk) { walk.enter_child(bvh); });
    }
    for (RayWalk& walk : walks) walk.finish();
}

inline void visit_along(const Bvh& bvh, std::span<const Ray> rays, Kernels::RayVisitor visit) {
    if (bvh.size == 0) return;
    (bvh.is_plain && rays.size() >= 8 ? trace_in_turns : trace_one_by_one)(bvh, rays, visit);
}

}  // namespace gts_bbox::GTS_BBOX_ISA
