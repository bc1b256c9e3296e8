// Triangles along eight rays that run side by side, as a camera's do. They search together: one
// thick ray that holds them all picks a node's children, and each child is then tried on all eight.
#pragma once

#include "bvh/kernels/box/local_box.hpp"
#include "bvh/kernels/ray/one_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

class RayBundle {
public:
    static constexpr std::size_t width = LocalRays::width;
    using Courses = LocalRays::Courses;
    using Tracers = std::array<Tracer, width>;

    /// Each course has a length.
    RayBundle(const Casting& casting, const Bvh& bvh, const Courses& courses)
        : local_(bvh.frame, courses), casting_(casting), bvh_(bvh), courses_(courses) {}

    [[nodiscard]] unsigned lanes_through(const LocalBox& box) const {
        const auto [entry, exit] =
            local_.slopes.through(box.centre, box.half_size, local_.from, local_.to);
        return (entry <= exit).bits();
    }

    /// Returns false, and does nothing, if the rays are too far apart to share much of their way
    /// among so many packets. A tree of boxes is one of instances.
    template <Shape shape>
    bool search_together(unsigned lanes, Tracers& tracers, std::size_t packets) {
        if (!bvh_.is_plain) return false;
        // Within the scene a parameter is at most 1.
        constexpr std::size_t middle = width / 2;
        const auto off_middle = [&](std::size_t k) {
            return abs(local_.passing[k] - Float8(local_.passing[k][middle])) +
                   abs(local_.unit[k] - Float8(local_.unit[k][middle]));
        };
        const float thickness = max_of_lanes(max(max(off_middle(0), off_middle(1)), off_middle(2)) +
                                             local_.slopes.margin)[0] +
                                static_cast<float>(derived::float_margin);
        if (square(thickness) * static_cast<float>(packets) > widest) return false;
        const auto of_middle = [](const Vec3<Float8>& v) {
            return Vec3<float>{v[0][middle], v[1][middle], v[2][middle]};
        };
        thick_ = {of_middle(local_.slopes.inverse), of_middle(local_.slopes.at_zero), thickness};
        local_.to = select(Float8::Mask::from_bits(lanes), local_.to, Float8(-64));
        from_ = min_of_lanes(local_.from);
        to_ = max_of_lanes(local_.to);
        tracers_ = &tracers;
        unsighted_ = lanes;
        search<shape>(bvh_.nodes[bvh_.root()]);
        steps_.finish();
        return true;
    }

private:
    /// The cross-section of a bundle that still pays, in packets.
    static constexpr float widest = 256;

    /// Bit 8 i + j stands for child i and ray j.
    using Pairs = std::uint64_t;

    template <Shape shape>
    [[gnu::noinline, gnu::flatten]] void search(const Node& node) {
        steps_.at_node();
        const auto [entry, exit] =
            thick_.through(load(node.centre), load(node.half_size), from_, to_);
        Float8 entries[node_width];
        Pairs at_packets = 0;
        unsigned others = 0;
        for (unsigned lanes = (entry <= exit).bits() & node.used_lanes; lanes != 0;) {
            const unsigned lane = pop_lowest(lanes);
            if constexpr (shape == Shape::triangle) prefetch<shape, 5>(bvh_, node.children[lane]);
            const auto of_child = [&](const float(&rows)[3][node_width]) {
                return Vec3<Float8>{Float8(rows[0][lane]), Float8(rows[1][lane]),
                                    Float8(rows[2][lane])};
            };
            const Passage own = local_.slopes.through(
                of_child(node.centre), of_child(node.half_size), local_.from, local_.to);
            const auto enters = own.entry <= own.exit;
            entries[lane] = select(enters, own.entry, Float8(64));
            const unsigned is_packet =
                shape == Shape::triangle ? node.children[lane] / leaf_flag : 0;
            at_packets |= Pairs{enters.bits()} * is_packet << width * lane;
            others |= (is_any(enters.bits()) & ~is_packet) << lane;
        }
        if (at_packets != 0) visit_packets(node, at_packets);
        while (others != 0) {
            const Float8 order = select(Float8::Mask::from_bits(others), entry, Float8(64));
            const auto lane = std::countr_zero((order <= min_of_lanes(order)).bits() & others);
            others &= ~(1U << lane);
            const unsigned rays = (entries[lane] <= local_.to).bits();
            const Child child = node.children[lane];
            if (rays == 0) continue;
            if (shape == Shape::box && is_leaf(child)) {
                visit_instance(casting_.instances[packet_of(child)], rays);
            } else {
                search<shape>(bvh_.nodes[child]);
            }
        }
    }

    /// All looks come first, with no branch between them.
    [[gnu::noinline, gnu::flatten]] void visit_packets(const Node& node, Pairs pairs) {
        while (unsighted_ != 0) {
            const unsigned ray = pop_lowest(unsighted_);
            sights_[ray] = Sight(courses_[ray]);
        }
        steps_.add(std::popcount(pairs));
        while (pairs != 0) {
            struct Promise {
                Sighting seen;
                unsigned pair;
            };
            Promise promises[2 * width];
            Promise* end = promises;
            for (; pairs != 0 && end != std::end(promises); pairs &= pairs - 1) {
                end->pair = std::countr_zero(pairs);
                sights_[end->pair % width].look(
                    &bvh_.corners[3 * packet_of(node.children[end->pair / width])], end->seen);
                end += is_any(end->seen.possible);
            }
            for (const auto& [seen, pair] : std::span(promises, end))
                (*tracers_)[pair % width].take(casting_, bvh_,
                                               packet_of(node.children[pair / width]),
                                               sights_[pair % width], seen);
        }
        shorten();
    }

    [[gnu::noinline, gnu::flatten]] void visit_instance(const Instance& instance, unsigned lanes) {
        Courses courses;
        bool are_usable = true;
        for (std::size_t ray = 0; ray < width; ++ray) {
            (*tracers_)[ray].instance = &instance;
            // A lane that stays outside would only thicken the bundle.
            const Tracer& own =
                (*tracers_)[(lanes >> ray & 1) != 0 ? ray : std::countr_zero(lanes)];
            courses[ray] = Course::of(*own.ray, own.t_max, instance);
            are_usable &= courses[ray].is_usable();
        }
        const Bvh& bvh = *instance.bvh;
        if (!are_usable ||
            !RayBundle(casting_, bvh, courses)
                 .search_together<Shape::triangle>(lanes, *tracers_, bvh.packet_places.size())) {
            while (lanes != 0) trace(casting_, (*tracers_)[pop_lowest(lanes)]);
        }
        shorten();
    }

    /// Follows the tracers' ends.
    void shorten() {
        const auto t_max =
            Double8::generate([&](std::size_t ray) { return (*tracers_)[ray].t_max; });
        local_.to = min(local_.to, narrow(local_.clock.end(t_max, bvh_.frame.scale)));
        to_ = max_of_lanes(local_.to);
    }

    Float8 from_;
    Float8 to_;
    LocalRays local_;
    const Casting& casting_;
    const Bvh& bvh_;
    const Courses& courses_;
    Tracers* tracers_;
    Slopes<float> thick_;
    unsigned unsighted_;  ///< the rays whose sights are yet to be made
    Sight sights_[width];
    Steps steps_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
