// One ray against the packets of one tree.
#pragma once

#include "bvh/kernels/ray/local_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// A ray's line in a tree's own coordinates. Both arrays repeat their last number.
struct Line {
    alignas(32) double origin[4];
    alignas(32) double direction[4];
    double thickness;  ///< by which it may be off

    void set(const Ray& ray) {
        lanes_of(ray.origin).store(origin);
        lanes_of(ray.direction().rounded()).store(direction);
        thickness = 0;
    }

    /// Returns false if the way back through the pose leaves the range of numbers.
    bool set(const Ray& ray, const Instance& instance) {
        const auto column = [&](std::size_t k) { return Double4::load(instance.way_back[k]); };
        const auto turned = [&](const Point& v) {
            return fused_dot(vec_cast<Double4>(v), {column(0), column(1), column(2)});
        };
        const Double4 start = turned(ray.origin) + column(3);
        const Double4 way = turned(ray.direction().rounded());
        start.store(origin);
        way.store(direction);
        thickness = 2 * (instance.slack * (max_norm(ray.origin) + instance.magnitude) +
                         derived::least_length);
        const Double4 largest = max(max(abs(start), abs(way)), Double4(thickness));
        return (largest > Double4(max_coordinate)).bits() == 0 &&
               (abs(way) > Double4(derived::least_length)).bits() != 0;
    }

    [[nodiscard]] LocalRay in(const Frame& frame, double t_min, double t_max) const {
        return local_ray_of(frame, Double4::load(origin), Double4::load(direction), thickness,
                            t_min, t_max);
    }

    /// The lanes of the triangles in a packet that it may hit, padding included. The weights are
    /// those of Moller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997).
    [[nodiscard]] unsigned promising_lanes(const Bvh& bvh, std::size_t packet) const {
        __builtin_prefetch(&bvh.ids[slot_of(packet, 0)]);
        const auto corner = [&](std::size_t which) {
            return load_corner<Shape::triangle>(bvh, packet, which);
        };
        const auto spread = [](const double* v) {
            return vec_cast<Double4>(Point{v[0], v[1], v[2]});
        };
        const Vec3<Double4> ab = corner(1) - corner(0);
        const Vec3<Double4> ac = corner(2) - corner(0);
        const Vec3<Double4> from_a = spread(origin) - corner(0);
        const Vec3<Double4> way = spread(direction);
        const Vec3<Double4> across = fused_cross(way, from_a);
        const Double4 u = fused_dot(ac, across);
        const Double4 v = Double4(0) - fused_dot(ab, across);
        const Double4 w = fused_dot(way, fused_cross(ab, ac)) - u - v;
        const Double4 size = max(max_norm(ab), max_norm(ac));
        const Double4 error =
            multiply_add(max_norm(way) * size,
                         multiply_add(max_norm(from_a) + size, Double4(derived::ray_side_error),
                                      Double4(8 * thickness)),
                         Double4(derived::underflow_error));
        return (min(Double4(0) - min(min(u, v), w), max(max(u, v), w)) <= error).bits();
    }
};

/// A ray, and what it still looks for.
struct Tracer {
    const Ray* ray;
    std::size_t row;
    const Instance* instance;  ///< if it is in one
    double t_max;

    [[nodiscard]] bool is_over() const { return t_max == -no_limit; }

    /// Tests some lanes of a packet as `hit_triangle` does, and visits their hits.
    void visit_hits(const Bvh& bvh, std::size_t packet, unsigned lanes,
                    const Kernels::RayVisitor& visit) {
        std::array<Vec3<Double4>, 3> corners;
        for (std::size_t which = 0; which < 3; ++which) {
            corners[which] = load_corner<Shape::triangle>(bvh, packet, which);
            if (instance != nullptr) corners[which] = instance->pose->move(corners[which]);
        }
        const HitEstimate<Double4> estimate(*ray, corners);
        const unsigned certain = estimate.is_certain.bits();
        const unsigned in_range =
            both(Double4(ray->t_min) <= estimate.t, estimate.t <= Double4(t_max)).bits();
        double values[5][packet_width];
        estimate.t.store(values[3]);
        estimate.total.store(values[4]);
        for (std::size_t i = 0; i < 3; ++i) estimate.weights[i].value.store(values[i]);
        lanes &= used_lanes(bvh, packet) & ~estimate.is_beside.bits() & (in_range | ~certain);
        while (lanes != 0) {
            const unsigned lane = pop_lowest(lanes);
            const Slot slot = slot_of(packet, lane);
            if ((certain >> lane & 1) != 0) [[likely]] {
                offer({row,
                       instance,
                       slot,
                       {values[3][lane],
                        -sign(values[4][lane]),
                        0,
                        {values[0][lane], values[1][lane], values[2][lane]}}},
                      visit);
            } else if (const std::optional<RayHit> hit = exact_hit(bvh, slot)) {
                offer({row, instance, slot, *hit}, visit);
            }
        }
    }

    void visit_copies(const Bvh& bvh, const Node& node, const Kernels::RayVisitor& visit) {
        if (const std::optional<RayHit> hit = exact_hit(bvh, slot_of(node.first_packet, 0)))
            for_each_copy(bvh, node, [&](Slot slot) {
                return offer({row, instance, slot, *hit}, visit);
            });
    }

private:
    [[nodiscard, gnu::noinline, gnu::flatten]] std::optional<RayHit> exact_hit(const Bvh& bvh,
                                                                               Slot slot) const {
        if (is_over()) return {};
        const Triangle t = bvh.triangle(slot);
        return hit_triangle(*ray, instance != nullptr ? instance->pose->move(t) : t);
    }

    /// Returns whether its copies are wanted.
    bool offer(const FoundHit& found, const Kernels::RayVisitor& visit) {
        if (found.hit.t > t_max) return false;
        const RayInterest interest = visit(found);
        t_max = min(interest.t_max, t_max);
        return interest.wants_copies;
    }
};

}  // namespace gts_bbox::GTS_BBOX_ISA
