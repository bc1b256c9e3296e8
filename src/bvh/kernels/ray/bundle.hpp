// Triangles along eight rays that run side by side, as a camera's do. They search together: one
// thick ray that holds them all picks a node's children, and each child is then tried on all eight.
#pragma once

#include "bvh/kernels/box/local_box.hpp"
#include "bvh/kernels/ray/tracer.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

inline constexpr std::size_t bundle_width = 8;

class RayBundle {
public:
    /// Row `first_row` and the next ones; past the end, the last row again.
    RayBundle(const Bvh& bvh, std::span<const Ray> rays, std::size_t first_row)
        : bvh_(bvh),
          rays_(rays.subspan(first_row, std::min(bundle_width, rays.size() - first_row))),
          first_row_(first_row),
          local_(
              bvh.frame, [&](std::size_t lane) -> auto& {
                  return rays_[std::min(lane, rays_.size() - 1)];
              }) {}

    /// The lanes whose rays pass through the box of the whole tree.
    [[nodiscard]] unsigned lanes_through(const LocalBox& box) const {
        const auto [entry, exit] =
            local_.slopes.through(box.centre, box.half_size, local_.from, local_.to);
        return (entry <= exit).bits() & ((1U << rays_.size()) - 1);
    }

    [[nodiscard]] LocalRay operator[](std::size_t lane) const { return local_[lane]; }

    /// Returns false, and does nothing, if the rays are too far apart to share much of their way.
    bool search_together(unsigned lanes, const Kernels::RayVisitor& visit) {
        if (!bvh_.is_plain) return false;
        // Within the scene a parameter is at most 1.
        constexpr std::size_t middle = bundle_width / 2;
        const auto off_middle = [](Float8 x) { return abs(x - Float8(x[middle])); };
        Vec3<float> thickness;
        for (std::size_t k = 0; k < 3; ++k) {
            thickness[k] = max_of_lanes(off_middle(local_.passing[k]) + off_middle(local_.unit[k]) +
                                        local_.slopes.margin)[0] +
                           static_cast<float>(derived::float_margin);
        }
        const auto leaves = static_cast<float>(bvh_.packet_places.size());
        if (square(max_norm(thickness)) * max(leaves, 4096.0F) > widest) return false;
        thick_ = local_[middle].slopes;
        thick_.margin = max_norm(thickness);
        from_ = min_of_lanes(local_.from);
        to_ = max_of_lanes(local_.to);
        visit_ = &visit;
        local_.to = select(Float8::Mask::from_bits(lanes), local_.to, Float8(-64));
        for (std::size_t lane = 0; lane < bundle_width; ++lane) {
            const Ray& ray = rays_[std::min(lane, rays_.size() - 1)];
            lines_[lane].set(ray);
            tracers_[lane] = {&ray, first_row_ + lane, nullptr, ray.t_max};
        }
        search(bvh_.nodes[bvh_.root()]);
        steps_.finish();
        return true;
    }

private:
    /// The cross-section of a bundle that still pays, in leaves.
    static constexpr float widest = 256;

    /// Bit 8 i + j stands for child i and ray j.
    using Pairs = std::uint64_t;

    [[gnu::noinline, gnu::flatten]] void search(const Node& node) {
        steps_.at_node();
        const auto [entry, exit] =
            thick_.through(load(node.centre), load(node.half_size), from_, to_);
        Float8 entries[node_width];
        Pairs at_packets = 0;
        unsigned inner = 0;
        for (unsigned lanes = (entry <= exit).bits() & node.used_lanes; lanes != 0;) {
            const unsigned lane = pop_lowest(lanes);
            prefetch<Shape::triangle, 5>(bvh_, node.children[lane]);
            const auto of_child = [&](const float(&rows)[3][node_width]) {
                return Vec3<Float8>{Float8(rows[0][lane]), Float8(rows[1][lane]),
                                    Float8(rows[2][lane])};
            };
            const Passage own = local_.slopes.through(
                of_child(node.centre), of_child(node.half_size), local_.from, local_.to);
            const auto enters = own.entry <= own.exit;
            entries[lane] = select(enters, own.entry, Float8(64));
            const unsigned is_packet = node.children[lane] / leaf_flag;
            at_packets |= Pairs{enters.bits()} * is_packet << bundle_width * lane;
            inner |= (is_any(enters.bits()) & ~is_packet) << lane;
        }
        if (at_packets != 0) visit_packets(node, at_packets);
        while (inner != 0) {
            const Float8 order = select(Float8::Mask::from_bits(inner), entry, Float8(64));
            const auto lane = std::countr_zero((order <= min_of_lanes(order)).bits() & inner);
            inner &= ~(1U << lane);
            if ((entries[lane] <= local_.to).bits() != 0) search(bvh_.nodes[node.children[lane]]);
        }
    }

    /// All quick tests come first, with no branch between them.
    [[gnu::noinline, gnu::flatten]] void visit_packets(const Node& node, Pairs pairs) {
        struct Promise {
            std::uint32_t packet;
            std::uint16_t ray;
            std::uint16_t lanes;
        };
        Promise promises[node_width * bundle_width + 1];
        Promise* end = promises;
        for (; pairs != 0; pairs &= pairs - 1) {
            const auto pair = static_cast<unsigned>(std::countr_zero(pairs));
            const auto packet = packet_of(node.children[pair / bundle_width]);
            const unsigned lanes = lines_[pair % bundle_width].promising_lanes(bvh_, packet);
            *end = {static_cast<std::uint32_t>(packet),
                    static_cast<std::uint16_t>(pair % bundle_width),
                    static_cast<std::uint16_t>(lanes)};
            end += is_any(lanes);
            steps_.at_packet();
        }
        if (end == promises) return;
        for (const auto [packet, ray, lanes] : std::span(promises, end))
            tracers_[ray].visit_hits(bvh_, packet, lanes, *visit_);
        const Double8 t_max =
            Double8::generate([&](std::size_t ray) { return tracers_[ray].t_max; });
        local_.to =
            min(local_.to,
                LocalRays<bundle_width>::narrow(local_.clock.at(t_max, bvh_.frame.scale, 1)));
        to_ = max_of_lanes(local_.to);
    }

    Float8 from_;
    Float8 to_;
    const Bvh& bvh_;
    std::span<const Ray> rays_;
    std::size_t first_row_;
    LocalRays<bundle_width> local_;
    Slopes<float> thick_;
    const Kernels::RayVisitor* visit_;
    Line lines_[bundle_width];
    Tracer tracers_[bundle_width];
    Steps steps_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
