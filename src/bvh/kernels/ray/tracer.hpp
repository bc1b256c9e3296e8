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
    [[nodiscard]] RayTarget target(Slot slot) const { return {instance, sure_.ray, slot}; }

    [[nodiscard]] bool skips(const Casting& casting, const Bvh& bvh, Slot slot) const {
        return casting.search.skips(sure_.ray, bvh.ids[slot]);
    }
    /// The facing is in the tree's own coordinates.
    [[nodiscard]] bool culls(const Casting& casting, int facing) const {
        const int culled = casting.search.culled_facing;
        return culled != 0 && facing * (instance == nullptr ? 1 : instance->handedness) == culled;
    }

    void take(const Casting& casting, const Bvh& bvh, std::size_t packet, const Sight& sight,
              const Sighting& seen) {
        for (unsigned lanes = seen.possible & used_lanes(bvh, packet); lanes != 0;) {
            const unsigned lane = pop_lowest(lanes);
            const Slot slot = slot_of(packet, lane);
            if (skips(casting, bvh, slot)) continue;
            if ((seen.certain >> lane & 1) == 0) [[unlikely]] {
                measure(casting, target(slot));
            } else if (!culls(casting, sight.facing(seen, lane))) {
                take_certain(casting, target(slot), sight.bracket(seen, lane));
            }
        }
    }

    /// The ray's line hits the target, which is neither skipped nor culled.
    void take_certain(const Casting& casting, const RayTarget& target, const Bracket& bracket) {
        const auto [low, high] = bracket;
        if (low > t_max || high < ray->t_min) return;
        const WantedHits wanted = casting.search.wanted;
        if (wanted == WantedHits::all || low <= ray->t_min || high >= ray->t_max) {
            measure(casting, target);
        } else if (wanted == WantedHits::any) {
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

    void take_copies(const Casting& casting, const Bvh& bvh, const Node& node) {
        const auto hit = casting.exact_hit(target(slot_of(node.first_packet, 0)));
        if (!hit) return;
        for_each_copy(bvh, node, [&](Slot slot) {
            if (skips(casting, bvh, slot)) return true;
            report(casting, target(slot), *hit);
            return casting.search.wanted == WantedHits::all;
        });
    }

    void measure(const Casting& casting, const RayTarget& target) {
        if (is_over()) return;
        if (const auto hit = casting.exact_hit(target)) report(casting, target, *hit);
    }

private:
    void report(const Casting& casting, const RayTarget& target, const RayHit& hit) {
        casting.visit(target, hit);
        if (casting.search.wanted == WantedHits::first) t_max = min(t_max, hit.t);
        if (casting.search.wanted == WantedHits::any) t_max = -no_limit;
    }

    RayTarget sure_;
    double sure_from_;  ///< its t is no less
};

}  // namespace gts_bbox::GTS_BBOX_ISA
