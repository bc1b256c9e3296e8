// The certain hits of rays that have ended, which are measured four at a time.
#pragma once

#include "bvh/kernels/ray/tracer.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

class SureHits {
public:
    /// So many may be added between two calls of `measure`.
    static constexpr std::size_t room = 32;

    void add(const Tracer& tracer) {
        targets_[size_] = tracer.sure();
        size_ += static_cast<std::size_t>(tracer.sure().slot != no_slot);
    }

    /// It leaves up to three.
    void measure(const Casting& casting) {
        while (size_ >= packet_width) measure_four(casting, &targets_[size_ -= packet_width]);
    }

    void finish(const Casting& casting) {
        measure(casting);
        while (size_ > 0) measure_one(casting, targets_[--size_]);
    }

private:
    static void measure_one(const Casting& casting, const RayTarget& target) {
        if (const auto hit = casting.exact_hit(target)) casting.visit(target, *hit);
    }

    [[gnu::noinline, gnu::flatten]] static void measure_four(const Casting& casting,
                                                             const RayTarget* targets) {
        Triangle triangles[packet_width];
        const Ray* rays[packet_width];
        for (std::size_t i = 0; i < packet_width; ++i) {
            triangles[i] = casting.triangle(targets[i]);
            rays[i] = &casting.search.rays[targets[i].ray];
        }
        const auto gather = [](auto point) {
            const auto row = [&](std::size_t k) {
                return Double4::generate([&](std::size_t i) { return point(i)[k]; });
            };
            return Vec3<Double4>{row(0), row(1), row(2)};
        };
        const auto corner = [&](std::size_t which) {
            return gather([&](std::size_t i) -> auto& { return triangles[i][which]; });
        };
        const HitEstimate<Double4> hits(
            gather([&](std::size_t i) -> auto& { return rays[i]->origin; }),
            gather([&](std::size_t i) { return rays[i]->direction().rounded(); }),
            Double4::generate([&](std::size_t i) { return rays[i]->t_min; }),
            Double4::generate([&](std::size_t i) { return rays[i]->t_max; }),
            {corner(0), corner(1), corner(2)});
        double values[4][packet_width];
        for (std::size_t k = 0; k < 3; ++k) hits.weights[k].value.store(values[k]);
        hits.t.store(values[3]);
        const unsigned entering = (hits.total < Double4(0)).bits();
        const unsigned certain = hits.is_certain.bits();
        // All are written first, since a visitor would stall on reading a fresh one whole.
        RayHit found[packet_width];
        for (std::size_t i = 0; i < packet_width; ++i) {
            const int facing = static_cast<int>(entering >> i & 1) * 2 - 1;
            found[i] = {values[3][i], facing, 0, {values[0][i], values[1][i], values[2][i]}};
        }
        for (std::size_t i = 0; i < packet_width; ++i) {
            if ((certain >> i & 1) != 0) [[likely]] {
                casting.visit(targets[i], found[i]);
            } else {
                measure_one(casting, targets[i]);
            }
        }
    }

    RayTarget targets_[room + packet_width];
    std::size_t size_ = 0;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
