// What a ray has found so far. A certain hit shortens the ray at once, but is measured only if it
// is still the first at the end.
#pragma once

#include "bvh/kernels/ray/sight.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// What the rays of a search share.
struct Casting {
    const Bvh& top;
    const Instance* instances;  ///< by the packets of `top`; or null, if it holds the triangles
    const RaySearch search;
    const Kernels::RayVisitor visit;

    [[nodiscard]] Triangle triangle(const RayTarget& target) const {
        const Instance* instance = target.instance;
        return instance == nullptr ? top.triangle(target.slot)
                                   : instance->pose->move(instance->bvh->triangle(target.slot));
    }

    [[nodiscard, gnu::noinline, gnu::flatten]] std::optional<RayHit> exact_hit(
        const RayTarget& target) const {
        const std::optional<RayHit> hit = hit_triangle(search.rays[target.ray], triangle(target));
        return hit && hit->facing != search.culled_facing ? hit : std::nullopt;
    }
};

class Tracer {
public:
    Tracer() = default;
    Tracer(const Ray& own, std::size_t row, double end, const Instance* within = nullptr)
        : ray(&own),
          instance(within),
          t_max(end),
          sure_{nullptr, static_cast<std::uint32_t>(row), no_slot},
          sure_from_(no_limit) {}

    const Ray* ray;
    const Instance* instance;  ///< if it is in one
    double t_max;              ///< no later hit matters

    [[nodiscard]] bool is_over() const { return t_max == -no_limit; }
    [[nodiscard]] Course course() const {
        return instance == nullptr ? Course::of(*ray, t_max) : Course::of(*ray, t_max, *instance);
    }
    /// The certain hit that is yet to be measured, if its slot is one.
    [[nodiscard]] const RayTarget& sure() const { return sure_; }

    void take(const Casting& casting, const Bvh& bvh, std::size_t packet, const Sight& sight,
              const Sighting& seen) {
        const RaySearch& search = casting.search;
        for (unsigned lanes = seen.possible & used_lanes(bvh, packet); lanes != 0;) {
            const unsigned lane = pop_lowest(lanes);
            const RayTarget target{instance, sure_.ray, slot_of(packet, lane)};
            if (search.skips(target.ray, bvh.ids[target.slot])) continue;
            if ((seen.certain >> lane & 1) == 0) [[unlikely]] {
                measure(casting, target);
                continue;
            }
            const auto [low, high] = sight.bracket(seen, lane);
            if (low > t_max || high < ray->t_min || is_culled(search, sight, seen, lane)) continue;
            if (search.wanted == WantedHits::all || low <= ray->t_min || high >= ray->t_max) {
                measure(casting, target);
            } else if (search.wanted == WantedHits::any) {
                report(casting, target, {});
            } else {
                if (sure_from_ <= high) [[unlikely]] {
                    measure(casting, sure_);
                }
                sure_ = target;
                sure_from_ = low;
                t_max = min(t_max, high);
            }
        }
    }

    void take_copies(const Casting& casting, const Bvh& bvh, const Node& node) {
        const auto hit = casting.exact_hit({instance, sure_.ray, slot_of(node.first_packet, 0)});
        if (!hit) return;
        for_each_copy(bvh, node, [&](Slot slot) {
            if (casting.search.skips(sure_.ray, bvh.ids[slot])) return true;
            report(casting, {instance, sure_.ray, slot}, *hit);
            return casting.search.wanted == WantedHits::all;
        });
    }

    void measure(const Casting& casting, const RayTarget& target) {
        if (is_over()) return;
        if (const auto hit = casting.exact_hit(target)) report(casting, target, *hit);
    }

private:
    [[nodiscard]] bool is_culled(const RaySearch& search, const Sight& sight, const Sighting& seen,
                                 unsigned lane) const {
        return search.culled_facing != 0 &&
               sight.facing(seen, lane) * (instance == nullptr ? 1 : instance->handedness) ==
                   search.culled_facing;
    }

    void report(const Casting& casting, const RayTarget& target, const RayHit& hit) {
        casting.visit(target, hit);
        if (casting.search.wanted == WantedHits::first) t_max = min(t_max, hit.t);
        if (casting.search.wanted == WantedHits::any) t_max = -no_limit;
    }

    RayTarget sure_;
    double sure_from_;  ///< its t is no less
};

}  // namespace gts_bbox::GTS_BBOX_ISA
