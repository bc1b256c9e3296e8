// Triangles along a ray.
#pragma once

#include "bvh/kernels/nearest_first.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// A ray in local units, remade so that floats can follow it: its longest component is 1, and it
/// starts where it passes the geometry, however far away the caller's origin is.
class LocalRay {
public:
    LocalRay(const Frame& frame, const Point& origin, const Point& direction)
        : speed_(max_norm(direction)), scale_(frame.scale) {
        const Point unit{direction[0] / speed_, direction[1] / speed_, direction[2] / speed_};
        const Point start = frame.to_local(origin);
        const std::size_t axis = largest_axis(abs(unit));
        shift_ = -start[axis] * unit[axis];
        slack_ = Frame::margin + 0x1p-36 * abs(shift_);
        // Past these clamps the margin covers the whole scene, or the ray misses it either way.
        margin_ = Float8(static_cast<float>(min(Frame::margin + 0x1p-49 * max_norm(start), 16.0)));
        for (std::size_t k = 0; k < 3; ++k) {
            const float step =
                static_cast<float>(std::copysign(max(abs(unit[k]), 0x1p-30), unit[k]));
            origin_[k] = Float8(static_cast<float>(clamp(start[k] + shift_ * unit[k], -4.0, 4.0)));
            inverse_[k] = Float8(1 / step);
        }
    }

    /// Local parameters that lie before and after the caller's parameter `t`.
    [[nodiscard]] float before(double t) const { return to_local(t, -slack_); }
    [[nodiscard]] float after(double t) const { return to_local(t, slack_); }

    [[nodiscard]] Openings open(const Node& node, float from, float to) const {
        Float8 entry(from);
        Float8 exit(to);
        for (std::size_t k = 0; k < 3; ++k) {
            const Float8 middle = (Float8::load(node.centre[k]) - origin_[k]) * inverse_[k];
            const Float8 half = (Float8::load(node.half_size[k]) + margin_) * abs(inverse_[k]);
            entry = max(entry, middle - half);
            exit = min(exit, middle + half);
        }
        return {(entry <= exit).bits(), entry};
    }

private:
    [[nodiscard]] float to_local(double t, double slack) const {
        return static_cast<float>(clamp(t * speed_ * scale_ - shift_ + slack, -32.0, 32.0));
    }

    double speed_;
    double scale_;
    double shift_;
    double slack_;
    Float8 margin_;
    Vec3<Float8> origin_;
    Vec3<Float8> inverse_;
};

[[gnu::flatten]] inline void visit_along(const Bvh& bvh, const Ray& ray,
                                         Kernels::RayVisitor visit) {
    const Point direction = ray.direction().rounded();
    if (bvh.size == 0 || max_norm(direction) == 0) return;
    const LocalRay local(bvh.frame, ray.origin, direction);
    const float from = local.before(ray.t_min);
    float reach = local.after(ray.t_max);

    const Node& root = bvh.nodes[bvh.root()];
    search_nearest_first<Shape::triangle>(bvh, root, root.used_lanes, reach, [&](const Node& node) { return local.open(node, from, reach); },
        [&](std::size_t packet) {
            const auto corner = [&](std::size_t which) {
                return load_corner<Shape::triangle>(bvh, packet, which);
            };
            const auto misses =
                surely_misses(vec_cast<Double4>(ray.origin), vec_cast<Double4>(direction),
                              corner(0), corner(1), corner(2));
            for (unsigned lanes = ~misses.bits() & used_lanes(bvh, packet); lanes != 0;) {
                const double t_max = visit(slot_of(packet, pop_lowest(lanes)));
                if (t_max < ray.t_min) {
                    reach = std::numeric_limits<float>::lowest();
                    return;
                }
                reach = local.after(t_max);
            }
        });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
