// Triangles along many rays, whose searches take turns.
#include "bvh/kernels/ray/bundle.hpp"

#include <cassert>
#include "bvh/kernels/traverse/turns.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// One ray's front-to-back search.
class RayWalk {
public:
    void start(const Bvh& bvh, const Ray& ray, const LocalRay& local, std::size_t row,
               const Kernels::RayVisitor& visit) {
        probe_.start(bvh, ray, local, row, visit);
        path_[0] = {bvh.root(), all_lanes};
        depth_ = 1;
        is_at_leaf_ = 0;
    }

    /// These are 0 or 1. If both are 0, the search is over.
    [[nodiscard]] std::size_t is_at_leaf() const { return is_at_leaf_; }
    [[nodiscard]] std::size_t is_at_node() const {
        return static_cast<std::size_t>(depth_ > 0) & ~is_at_leaf_;
    }

    /// A node is tested anew each time the search returns to it, which spares sorting its children
    /// and drops those now out of reach.
    void test_node(const Bvh& bvh) {
        const Level& level = path_[depth_ - 1];
        node_ = &bvh.nodes[level.node];
        if (node_->kind != NodeKind::plain) [[unlikely]] {
            return search_alone(bvh);
        }
        const auto [entry, exit] = probe_.passage(*node_);
        const auto is_open =
            both(entry <= exit, Float8::Mask::from_bits(level.lanes & node_->used_lanes));
        entries_ = select(is_open, entry, Float8(std::numeric_limits<float>::max()));
        lanes_ = is_open.bits();
    }

    void choose_child() { lane_ = std::countr_zero((entries_ <= min_of_lanes(entries_)).bits()); }

    void enter_child(const Bvh& bvh) {
        const unsigned has_child = is_any(lanes_);
        child_ = node_->children[lane_] * has_child;
        prefetch<Shape::triangle, RayProbe<>::lines_read>(bvh, child_);
        const unsigned lanes_left = lanes_ & ~(1U << lane_);
        path_[depth_ - 1].lanes = lanes_left;
        const std::size_t kept = depth_ - 1 + is_any(lanes_left);
        is_at_leaf_ = child_ / leaf_flag;
        depth_ = kept + has_child - is_at_leaf_;
        assert(kept <= max_depth);
        path_[kept] = {child_, all_lanes};
    }

    /// Returns 1 if the ray may hit a triangle there, and otherwise 0.
    unsigned screen_leaf() {
        is_at_leaf_ = 0;
        lanes_ = probe_.screen_packet(packet_of(child_));
        return is_any(lanes_);
    }

    void visit_leaf() {
        probe_.visit_lanes(packet_of(child_), lanes_);
        if (probe_.is_over()) depth_ = 0;
    }

    void finish() { probe_.finish(); }

private:
    static constexpr unsigned all_lanes = 0xff;

    struct Level {
        Child node;
        unsigned lanes;  ///< not yet tried
    };

    [[gnu::noinline, gnu::flatten]] void search_alone(const Bvh& bvh) {
        NearestFirst(bvh, probe_).search(*node_, node_->used_lanes);
        entries_ = Float8(0);
        lanes_ = 0;
    }

    Float8 entries_;
    RayProbe<> probe_;
    const Node* node_;
    unsigned lanes_;  ///< those of the node or the packet that the ray may pass through
    unsigned lane_;
    Child child_;
    std::size_t is_at_leaf_;
    std::size_t depth_;
    Level path_[max_depth + 1];
};

[[gnu::flatten]] void visit_along(const Bvh& bvh, std::span<const Ray> rays,
                                  Kernels::RayVisitor visit) {
    if (bvh.size == 0) return;
    constexpr std::size_t rays_at_once = 24;
    using Walks = Queue<RayWalk, rays_at_once>;
    RayWalk walks[rays_at_once];
    Walks idle;
    Walks at_node;
    Walks at_leaf;
    Walks hitting;
    for (RayWalk& walk : walks) idle.add_if(1, walk);
    const auto file = [&](RayWalk& walk) {
        const std::size_t is_at_node = walk.is_at_node();
        const std::size_t is_at_leaf = walk.is_at_leaf();
        at_node.add_if(is_at_node, walk);
        at_leaf.add_if(is_at_leaf, walk);
        idle.add_if(1 - is_at_node - is_at_leaf, walk);
    };
    const LocalBox whole = to_local(bvh.frame, bvh.bounds);
    for (std::size_t row = 0; row < rays.size() || at_node.size() + at_leaf.size() > 0;) {
        for (; row < rays.size() && idle.size() >= bundle_width; row += bundle_width) {
            RayBundle bundle(bvh, rays, row);
            unsigned lanes = bundle.lanes_through(whole);
            if (lanes == 0 || bundle.search_together(lanes, visit)) continue;
            while (lanes != 0) {
                RayWalk& walk = idle.pop();
                bundle.start(walk, pop_lowest(lanes), visit);
                at_node.add_if(1, walk);
            }
        }
        for (RayWalk* walk : at_leaf) hitting.add_if(walk->screen_leaf(), *walk);
        hitting.drain([](RayWalk& walk) { walk.visit_leaf(); });
        at_leaf.drain(file);
        for (RayWalk* walk : at_node) walk->test_node(bvh);
        for (RayWalk* walk : at_node) walk->choose_child();
        at_node.drain([&](RayWalk& walk) {
            walk.enter_child(bvh);
            file(walk);
        });
    }
    for (RayWalk& walk : walks) walk.finish();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
