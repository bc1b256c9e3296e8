// Triangles along eight rays that run side by side, as a camera's do. They search a tree together,
// as a beam, and tell their tracers only of the hits that nothing turns out to hide.
#pragma once

#include "bvh/kernels/ray/beam.hpp"
#include "bvh/kernels/ray/one_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

using Tracers = std::array<Tracer, Courses::width>;

/// A tree of boxes is one of instances.
template <Shape shape>
class RayBundle {
public:
    /// Returns false, and does nothing, if the rays are too far apart to share much of their way
    /// among so many packets. The tracers are in the tree's instance, if it has one.
    static bool search(const Casting& casting, const Bvh& bvh, const RayTree& tree,
                       std::size_t packets, Courses& courses, Tracers& tracers) {
        const std::optional<Heading> heading = Heading::of(courses);
        if (!heading) return false;
        RayBundle bundle(casting, bvh, tree, courses, *heading, tracers);
        if (square(bundle.beam_.width()) * static_cast<float>(std::max(packets, widest)) > widest)
            return false;
        bundle.search_under(tree.root);
        if (bundle.end_ != bundle.candidates_) bundle.hand_over();
        bundle.steps_.finish();
        return true;
    }

private:
    /// The cross-section of a bundle that still pays, in packets.
    static constexpr std::size_t widest = 256;

    /// A triangle that some rays may hit.
    struct Candidate {
        float low[Courses::width];
        float high[Courses::width];
        Slot slot;
        unsigned rays;
        unsigned certain;
    };

    RayBundle(const Casting& casting, const Bvh& bvh, const RayTree& tree, Courses& courses,
              const Heading& heading, Tracers& tracers)
        : beam_(bvh.frame, courses, heading),
          casting_(casting),
          bvh_(bvh),
          tree_(tree),
          courses_(courses),
          tracers_(tracers) {}

    [[gnu::noinline, gnu::flatten]] void search_under(Hop top) {
        // It must be cleared, so it is small. A search that fills it goes on with another.
        RayStack<32> stack;
        stack.clear();
        const std::size_t floor = stack.push_end();
        for (Hop hop = top; kind_of(hop) != HopKind::end; hop = stack.pop()) {
            steps_.at_node();
            if (shape == Shape::box && kind_of(hop) == HopKind::packet) {
                visit_instance(casting_.instances[index_of(hop)]);
            } else if (kind_of(hop) == HopKind::special) [[unlikely]] {
                search_one_by_one(bvh_.nodes[index_of(hop)]);
            } else if (!stack.has_room()) [[unlikely]] {
                search_under(hop);
            } else {
                const RayNode& node = tree_.nodes[index_of(hop)];
                const auto [lanes, depths] = beam_.through(node);
                const unsigned packets = shape == Shape::triangle ? lanes & node.packet_lanes : 0;
                stack.push(node, {lanes & ~packets, depths}, beam_.octant());
                if (packets == 0 || !visit_packets(node, packets)) continue;
            }
            stack.cull(floor, beam_.reach());
        }
    }

    /// Returns whether any ray may hit one. All are screened first, with no branch between their
    /// triangles.
    [[gnu::noinline, gnu::flatten]] bool visit_packets(const RayNode& node, unsigned lanes) {
        steps_.add(std::popcount(lanes));
        for (unsigned left = lanes; left != 0;) {
            const std::size_t packet = index_of(node.hops[pop_lowest(left)]);
            prefetch_lines<5>(reinterpret_cast<std::uintptr_t>(&bvh_.corners[3 * packet]));
            __builtin_prefetch(&bvh_.ids[slot_of(packet, 0)]);
        }
        const auto side = [&](std::size_t k) {
            return Float8::load(node.sides[k] + node_width) - Float8::load(node.sides[k]);
        };
        float girths[node_width];
        (side(0) + side(1) + side(2)).store(girths);
        BeamPacket packets[node_width];
        unsigned triangles = 0;
        while (lanes != 0) {
            const unsigned lane = pop_lowest(lanes);
            const std::size_t packet = index_of(node.hops[lane]);
            triangles |= (beam_.screen(&bvh_.corners[3 * packet], girths[lane], packets[lane]) &
                          used_lanes(bvh_, packet))
                         << packet_width * lane;
        }
        if (triangles == 0) return false;
        while (triangles != 0) {
            const unsigned triangle = pop_lowest(triangles);
            const unsigned lane = triangle / packet_width;
            take(slot_of(index_of(node.hops[lane]), triangle % packet_width),
                 beam_.look(packets[lane], triangle % packet_width));
        }
        if (casting_.search.wanted == WantedHits::any) {
            hand_over();
            follow_tracers();
        }
        return true;
    }

    void take(Slot slot, Glimpse seen) {
        const unsigned certain = seen.certain.bits();
        if (casting_.search.skips_per_ray != 0 || casting_.search.culled_facing != 0) [[unlikely]] {
            seen.possible = Float8::Mask::from_bits(
                heeding(seen.possible.bits(), slot, certain, seen.entering));
        }
        Candidate& candidate = *end_;
        seen.low.store(candidate.low);
        seen.high.store(candidate.high);
        candidate.slot = slot;
        candidate.rays = seen.possible.bits();
        candidate.certain = certain;
        end_ = &candidate + is_any(seen.possible.bits());
        beam_.end_at(seen);
        if (end_ == std::end(candidates_)) [[unlikely]] {
            hand_over();
        }
    }

    /// Those of `rays` that neither skip the triangle nor certainly cull it.
    [[nodiscard, gnu::noinline, gnu::flatten]] unsigned heeding(unsigned rays, Slot slot,
                                                                unsigned certain,
                                                                unsigned entering) const {
        for (unsigned left = rays; left != 0;) {
            const unsigned ray = pop_lowest(left);
            const int facing = static_cast<int>(entering >> ray & 1) * 2 - 1;
            if (tracers_[ray].skips(casting_, bvh_, slot) ||
                ((certain >> ray & 1) != 0 && tracers_[ray].culls(casting_, facing)))
                rays &= ~(1U << ray);
        }
        return rays;
    }

    [[gnu::noinline, gnu::flatten]] void hand_over() {
        const Beam::Timetable times = beam_.timetable();
        for (const Candidate& candidate : std::span(candidates_, end_)) {
            unsigned rays = candidate.rays & beam_.reaching(Float8::load(candidate.low));
            while (rays != 0) {
                const unsigned ray = pop_lowest(rays);
                Tracer& tracer = tracers_[ray];
                if ((candidate.certain >> ray & 1) == 0) [[unlikely]] {
                    tracer.measure(casting_, tracer.target(candidate.slot));
                } else {
                    tracer.take_certain(
                        casting_, tracer.target(candidate.slot),
                        {times.at(candidate.low[ray], ray), times.at(candidate.high[ray], ray)});
                }
            }
        }
        end_ = candidates_;
    }

    [[gnu::noinline, gnu::flatten]] void visit_instance(const Instance& instance) {
        for (Tracer& tracer : tracers_) tracer.instance = &instance;
        Courses within = courses_.within(instance);
        const Bvh& bvh = *instance.bvh;
        if (!RayBundle<Shape::triangle>::search(casting_, bvh, *instance.tree,
                                                bvh.packet_places.size(), within, tracers_)) {
            for (Tracer& tracer : tracers_) trace(casting_, tracer);
        }
        for (Tracer& tracer : tracers_) tracer.instance = nullptr;
        follow_tracers();
    }

    /// For a node that floats do not serve.
    [[gnu::noinline, gnu::flatten]] void search_one_by_one(const Node& node) {
        hand_over();
        for (Tracer& tracer : tracers_) trace_under(casting_, bvh_, node, tracer);
        follow_tracers();
    }

    void follow_tracers() {
        courses_.t_max = Double8::generate([&](std::size_t ray) { return tracers_[ray].t_max; });
        beam_.end_at(courses_.t_max);
    }

    Beam beam_;
    const Casting& casting_;
    const Bvh& bvh_;
    const RayTree& tree_;
    Courses& courses_;
    Tracers& tracers_;
    Candidate candidates_[shape == Shape::triangle ? 24 : 1];
    Candidate* end_ = candidates_;
    Steps steps_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
