// Triangles along many rays, whose searches take turns. There is a queue for each kind of step, so
// that each loop does one kind of work.
#include "bvh/kernels/ray/bundle.hpp"
#include "bvh/kernels/ray/one_ray.hpp"
#include "bvh/kernels/ray/ray_stack.hpp"
#include "bvh/kernels/traverse/turns.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// One ray's front-to-back search. Through instances, it has one stack for both levels.
struct RayWalk {
    /// A tree, and the ray in its local units.
    struct Level {
        LocalRay local;
        const Node* nodes;
        const Bvh* bvh;
        std::size_t floor;  ///< of the stack
    };

    void enter(const Bvh& bvh, const LocalRay& local) {
        level = {local, bvh.nodes.begin(), &bvh, stack.push_end()};
        child = bvh.root();
        node = level.nodes + child;
    }

    void go_to(Child next) {
        child = next;
        node = level.nodes + (next & (next / leaf_flag - 1));
        prefetch_lines<4>(reinterpret_cast<std::uintptr_t>(node));
    }

    /// Follows the tracer's end.
    void shorten() {
        level.local.end_at(tracer.t_max, level.bvh->frame);
        stack.cull(level.floor, level.local.to);
    }

    OpenChildren open;  ///< of the node, or of the packet
    Level level;
    const Node* node;  ///< if `child` is one
    Child child;       ///< the next to visit
    Tracer tracer;
    Line line;
    Level above;  ///< while it is in an instance
    double t_max_above;
    RayStack stack;
};

template <bool has_instances>
class RayTurns {
public:
    RayTurns(const Bvh& top, const Instance* instances, std::span<const Ray> rays,
             Kernels::RayVisitor visit)
        : top_(top), instances_(instances), rays_(rays), visit_(visit) {}

    void run() {
        if (top_.size == 0) return;
        for (RayWalk& walk : walks_) idle_.add_if(1, walk);
        const LocalBox whole = to_local(top_.frame, top_.bounds);
        for (std::size_t row = 0; row < rays_.size() || idle_.size() < rays_at_once;) {
            for (; row < rays_.size() && idle_.size() >= bundle_width; row += bundle_width)
                start_bundle(row, whole);
            // What is requested here arrives while the nodes are opened.
            sort_leaves();
            open_nodes();
            visit_packets();
            if constexpr (has_instances) change_levels();
        }
        steps_.finish();
    }

private:
    static constexpr std::size_t rays_at_once = 32;
    using Walks = Queue<RayWalk, rays_at_once>;

    [[gnu::noinline, gnu::flatten]] void start_bundle(std::size_t row, const LocalBox& whole) {
        RayBundle bundle(top_, rays_, row);
        unsigned lanes = bundle.lanes_through(whole);
        if (lanes == 0 || (!has_instances && bundle.search_together(lanes, visit_))) return;
        while (lanes != 0) {
            const unsigned lane = pop_lowest(lanes);
            const Ray& ray = rays_[row + lane];
            RayWalk& walk = idle_.pop();
            walk.tracer = {&ray, row + lane, nullptr, ray.t_max};
            if constexpr (!has_instances) walk.line.set(ray);
            walk.stack.clear();
            walk.enter(top_, bundle[lane]);
            at_node_.add_if(1, walk);
        }
    }

    /// Moves walks to the queues of their next children.
    void file(Walks& walks) {
        walks.deal(at_node_, at_leaf_, [](const RayWalk& walk) { return walk.child / leaf_flag; });
    }

    void pop_and_file(Walks& walks) {
        for (RayWalk* walk : walks) walk->go_to(walk->stack.pop());
        file(walks);
    }

    // In several short loops, since the CPU overlaps only as many walks as it can see.
    [[gnu::noinline, gnu::flatten]] void open_nodes() {
        steps_.add(at_node_.size());
        for (RayWalk* walk : at_node_) {
            const Node& node = *walk->node;
            walk->open.find(node, walk->level.local.through(node));
            if (node.kind != NodeKind::plain || !walk->stack.has_room()) [[unlikely]] {
                search_alone(*walk);
            }
        }
        for (RayWalk* walk : at_node_) walk->go_to(walk->stack.descend(*walk->node, walk->open));
        file(at_node_);
    }

    [[gnu::noinline, gnu::flatten]] void sort_leaves() {
        Walks over;
        at_leaf_.deal(at_packet_, over, [](const RayWalk& walk) { return walk.child == no_child; });
        if constexpr (has_instances) {
            const auto is_above = [](const RayWalk& walk) {
                return walk.tracer.instance == nullptr;
            };
            at_packet_.deal(at_packet_, entering_, is_above);
            over.deal(leaving_, idle_, is_above);
            for (const RayWalk* walk : entering_)
                prefetch_lines<3>(
                    reinterpret_cast<std::uintptr_t>(&instances_[packet_of(walk->child)]));
        } else {
            for (RayWalk* walk : over) idle_.add_if(1, *walk);
        }
        for (const RayWalk* walk : at_packet_)
            prefetch_lines<5>(reinterpret_cast<std::uintptr_t>(
                &walk->level.bvh->corners[3 * packet_of(walk->child)]));
    }

    [[gnu::noinline, gnu::flatten]] void visit_packets() {
        steps_.add(at_packet_.size());
        for (RayWalk* walk : at_packet_)
            walk->open.lanes = walk->line.promising_lanes(*walk->level.bvh, packet_of(walk->child));
        Walks hitting;
        for (RayWalk* walk : at_packet_) hitting.add_if(is_any(walk->open.lanes), *walk);
        for (RayWalk* walk : hitting)
            walk->tracer.visit_hits(*walk->level.bvh, packet_of(walk->child), walk->open.lanes,
                                    visit_);
        for (RayWalk* walk : hitting) walk->shorten();
        pop_and_file(at_packet_);
    }

    [[gnu::noinline, gnu::flatten]] void change_levels() {
        Walks shortened;
        for (RayWalk* walk : leaving_) {
            walk->level = walk->above;
            walk->tracer.instance = nullptr;
            shortened.add_if(walk->tracer.t_max < walk->t_max_above, *walk);
        }
        for (RayWalk* walk : shortened) walk->shorten();
        pop_and_file(leaving_);

        steps_.add(entering_.size());
        for (RayWalk* walk : entering_) {
            walk->above = walk->level;
            walk->t_max_above = walk->tracer.t_max;
            walk->tracer.instance = &instances_[packet_of(walk->child)];
            walk->open.lanes = walk->line.set(*walk->tracer.ray, *walk->tracer.instance);
        }
        for (RayWalk* walk : entering_) {
            const Bvh& bvh = *walk->tracer.instance->bvh;
            if (walk->open.lanes != 0) [[likely]] {
                walk->enter(bvh,
                            walk->line.in(bvh.frame, walk->tracer.ray->t_min, walk->tracer.t_max));
            } else {
                trace(bvh, walk->tracer, visit_);
                walk->child = no_child;
            }
        }
        file(entering_);
    }

    /// For a node that floats do not serve, or a stack that is full.
    [[gnu::noinline, gnu::flatten]] void search_alone(RayWalk& walk) {
        const Bvh& bvh = *walk.level.bvh;
        if (has_instances && walk.tracer.instance == nullptr) {
            walk.line.set(*walk.tracer.ray);
            RayProbe<Shape::box>(bvh, walk.tracer, walk.line, walk.level.local, visit_, instances_)
                .search_under(*walk.node);
        } else {
            RayProbe<Shape::triangle>(bvh, walk.tracer, walk.line, walk.level.local, visit_)
                .search_under(*walk.node);
        }
        walk.shorten();
        walk.open.lanes = 0;
    }

    RayWalk walks_[rays_at_once];
    const Bvh& top_;
    const Instance* instances_;
    std::span<const Ray> rays_;
    Kernels::RayVisitor visit_;
    Walks idle_;
    Walks at_node_;
    Walks at_leaf_;  ///< or at the end of a tree
    Walks at_packet_;
    Walks entering_;
    Walks leaving_;
    Steps steps_;
};

[[gnu::flatten]] void visit_along(const Bvh& bvh, std::span<const Ray> rays,
                                  Kernels::RayVisitor visit) {
    RayTurns<false>(bvh, nullptr, rays, visit).run();
}

[[gnu::flatten]] void visit_instances_along(const Instances& instances, std::span<const Ray> rays,
                                            Kernels::RayVisitor visit) {
    RayTurns<true>(instances.top, instances.by_packet.begin(), rays, visit).run();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
