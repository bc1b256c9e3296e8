// Triangles along many rays, whose searches take turns as in traverse/turns.hpp. Each loop takes
// the rays whose next step is of one kind.
#include "bvh/kernels/ray/bundle.hpp"
#include "bvh/kernels/ray/ray_walk.hpp"
#include "bvh/kernels/ray/sure_hits.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Sets of up to 32 walks, in which bit 2 i stands for walk i. So one number holds the kind of each
/// walk's next hop, and filing a walk takes no store.
using WalkSet = std::uint64_t;
inline constexpr WalkSet all_walks = 0x5555'5555'5555'5555;

template <bool has_instances>
class RayTurns {
public:
    RayTurns(const Bvh& top, const RayTree& tree, const Instance* instances, std::size_t packets,
             const RaySearch& search, Kernels::RayVisitor visit)
        : casting_{top, instances, search, visit}, tree_(tree), packets_(packets) {}

    void run() {
        if (casting_.top.size == 0) return;
        const std::size_t count = casting_.search.rays.size();
        for (std::size_t row = 0; row < count || idle_ != all_walks;) {
            for (; row < count && std::popcount(idle_) >= int{Courses::width};
                 row += Courses::width) {
                start(row);
                sure_.measure(casting_);
            }
            // Leaves wait a round, in which their memory arrives.
            const WalkSet at_leaves = walks_before(HopKind::packet);
            open_nodes(walks_before(HopKind::node));
            if constexpr (has_instances) {
                visit_packets(at_leaves & within_);
                enter_instances(at_leaves & ~within_);
            } else {
                visit_packets(at_leaves);
            }
            search_alone(walks_before(HopKind::special));
            finish(walks_before(HopKind::end));
        }
        sure_.finish(casting_);
        steps_.finish();
    }

private:
    static constexpr std::size_t rays_at_once = 32;
    static_assert(rays_at_once <= SureHits::room);

    [[nodiscard]] WalkSet walks_before(HopKind kind) const {
        const WalkSet differs = kinds_ ^ all_walks * static_cast<unsigned>(kind);
        return ~(differs | differs >> 1 | idle_) & all_walks;
    }

    template <class Step>
    void for_each(WalkSet set, Step step) {
        for (; set != 0; set &= set - 1) {
            const auto bit = static_cast<std::size_t>(std::countr_zero(set));
            step(walk_at(bit), bit);
        }
    }

    /// `bit` is even, which spares a shift.
    RayWalk& walk_at(std::size_t bit) {
        return *reinterpret_cast<RayWalk*>(reinterpret_cast<std::byte*>(walks_) +
                                           bit * (sizeof(RayWalk) / 2));
    }

    /// `step` returns the kind of a walk's next hop.
    template <class Step>
    void advance(WalkSet set, Step step) {
        WalkSet kinds = kinds_ & ~(3 * set);
        for_each(set, [&](RayWalk& walk, std::size_t bit) {
            kinds |= static_cast<WalkSet>(step(walk)) << bit;
        });
        kinds_ = kinds;
    }

    void go_on(WalkSet set) {
        advance(set, [](RayWalk& walk) { return walk.go_on(); });
    }

    [[gnu::noinline, gnu::flatten]] void start(std::size_t row) {
        const std::span rays = casting_.search.rays.subspan(row);
        const std::size_t count = std::min(rays.size(), Courses::width);
        if (count == Courses::width && point_alike(rays[0], rays[count - 1]) &&
            search_as_bundle(row))
            return;
        for (std::size_t i = 0; i < count; ++i) {
            const Course course = Course::of(rays[i], rays[i].t_max);
            if (!course.has_length()) continue;
            const auto bit = static_cast<std::size_t>(std::countr_zero(idle_));
            idle_ &= idle_ - 1;
            RayWalk& walk = walk_at(bit);
            walk.tracer = {rays[i], row + i, rays[i].t_max};
            walk.stack.clear();
            const HopKind kind = has_instances
                                     ? walk.enter(casting_.top, tree_, casting_.instances, course)
                                     : walk.enter(casting_.top, tree_, course);
            kinds_ = (kinds_ & ~(WalkSet{3} << bit)) | static_cast<WalkSet>(kind) << bit;
        }
    }

    /// Most rays that are no bundle fail this, which costs far less than trying one.
    static bool point_alike(const Ray& a, const Ray& b) {
        const Point u = a.direction().rounded();
        const Point v = b.direction().rounded();
        return 4 * max_norm(max_norm(v) * u - max_norm(u) * v) <= max_norm(u) * max_norm(v);
    }

    [[gnu::noinline, gnu::flatten]] bool search_as_bundle(std::size_t row) {
        const Ray* rays = &casting_.search.rays[row];
        using Bundle = RayBundle<has_instances ? Shape::box : Shape::triangle>;
        Tracers tracers;
        for (std::size_t i = 0; i < Courses::width; ++i)
            tracers[i] = {rays[i], row + i, rays[i].t_max};
        Courses courses = Courses::of(rays);
        // Unrelated rays are no bundle, however few packets there are.
        if (!Bundle::search(casting_, casting_.top, tree_, std::max<std::size_t>(packets_, 4096),
                            courses, tracers))
            return false;
        for (const Tracer& tracer : tracers) sure_.add(tracer);
        return true;
    }

    [[gnu::noinline, gnu::flatten]] void open_nodes(WalkSet set) {
        steps_.add(std::popcount(set));
        for_each(set, [&](RayWalk& walk, std::size_t) {
            if (walk.stack.has_room()) [[likely]] {
                const RayNode& node = *walk.at<RayNode>();
                walk.stack.push(node, walk.level.slabs.through(node), walk.level.slabs.octant());
            } else {
                search_alone(walk);
            }
        });
        go_on(set);
    }

    [[gnu::noinline, gnu::flatten]] void visit_packets(WalkSet set) {
        steps_.add(std::popcount(set));
        Sighting seen[rays_at_once];
        WalkSet promising = 0;
        for_each(set, [&](RayWalk& walk, std::size_t bit) {
            __builtin_prefetch(&walk.level.bvh->ids[slot_of(walk.index, 0)]);
            walk.sight.look(walk.at<CornerLanes>(), seen[bit / 2]);
            promising |= WalkSet{is_any(seen[bit / 2].possible)} << bit;
        });
        for_each(promising, [&](RayWalk& walk, std::size_t bit) {
            walk.tracer.take(casting_, *walk.level.bvh, walk.index, walk.sight, seen[bit / 2]);
        });
        for_each(promising, [](RayWalk& walk, std::size_t) { walk.shorten(); });
        go_on(set);
    }

    [[gnu::noinline, gnu::flatten]] void enter_instances(WalkSet set) {
        steps_.add(std::popcount(set));
        within_ |= set;
        advance(set, [&](RayWalk& walk) {
            Tracer& tracer = walk.tracer;
            const Instance& instance = *walk.at<Instance>();
            walk.above = walk.level;
            walk.t_max_above = tracer.t_max;
            tracer.instance = &instance;
            const Course course = Course::of(*tracer.ray, tracer.t_max, instance);
            if (course.is_usable()) [[likely]] {
                return walk.enter(*instance.bvh, *instance.tree, course);
            }
            trace(casting_, tracer);
            return HopKind::end;
        });
    }

    [[gnu::noinline, gnu::flatten]] void finish(WalkSet set) {
        if constexpr (has_instances) {
            const WalkSet leaving = set & within_;
            WalkSet shortened = 0;
            for_each(leaving, [&](RayWalk& walk, std::size_t bit) {
                walk.level = walk.above;
                walk.tracer.instance = nullptr;
                shortened |= WalkSet{walk.tracer.t_max < walk.t_max_above} << bit;
            });
            for_each(shortened, [](RayWalk& walk, std::size_t) { walk.shorten(); });
            go_on(leaving);
            within_ &= ~leaving;
            set &= ~leaving;
        }
        for_each(set, [&](RayWalk& walk, std::size_t) { sure_.add(walk.tracer); });
        idle_ |= set;
        sure_.measure(casting_);
    }

    void search_alone(WalkSet set) {
        for_each(set, [&](RayWalk& walk, std::size_t) { search_alone(walk); });
        go_on(set);
    }

    /// For a node that floats do not serve, or a stack that is full.
    [[gnu::noinline, gnu::flatten]] void search_alone(RayWalk& walk) {
        const Bvh& bvh = *walk.level.bvh;
        trace_under(casting_, bvh, bvh.nodes[walk.index], walk.tracer);
        walk.shorten();
    }

    RayWalk walks_[rays_at_once];
    const Casting casting_;
    const RayTree& tree_;
    std::size_t packets_;  ///< of triangles
    SureHits sure_;
    std::uint64_t kinds_ = 0;
    WalkSet idle_ = all_walks;
    WalkSet within_ = 0;  ///< an instance
    Steps steps_;
};

[[gnu::flatten]] void visit_along(const Bvh& bvh, const RayTree& tree, const RaySearch& search,
                                  Kernels::RayVisitor visit) {
    RayTurns<false>(bvh, tree, nullptr, bvh.packet_places.size(), search, visit).run();
}

[[gnu::flatten]] void visit_instances_along(const Instances& instances, const RaySearch& search,
                                            Kernels::RayVisitor visit) {
    RayTurns<true>(instances.top, instances.top_tree, instances.by_packet.begin(),
                   instances.packets, search, visit)
        .run();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
