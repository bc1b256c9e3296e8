// A cheap look along a ray at a packet of triangles. The corners are sheared so that the ray is an
// axis, as in Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
#pragma once

#include "bvh/kernels/ray/course.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// A triangle whose corners are sheared, with their depths last; or one in each lane.
template <class T>
struct Shadow {
    Shadow(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c)
        : weights{weight(b, c), weight(c, a), weight(a, b)},
          depths{a[2], b[2], c[2]},
          sizes(max(max(abs(a), abs(b)), abs(c))) {}

    /// It is positive only if all weights have one sign.
    [[nodiscard]] T inside() const {
        return max(min(min(weights[0], weights[1]), weights[2]),
                   T(0) - max(max(weights[0], weights[1]), weights[2]));
    }
    [[nodiscard]] T radius() const { return max(sizes[0], sizes[1]); }
    /// Doubled, and with a sign.
    [[nodiscard]] T area() const { return weights[0] + weights[1] + weights[2]; }
    /// The depth of the hit, times the area.
    [[nodiscard]] T moment() const { return fused_dot(weights, depths); }

    Vec3<T> weights;
    Vec3<T> depths;
    Vec3<T> sizes;

private:
    static T weight(const Vec3<T>& p, const Vec3<T>& q) {
        return multiply_subtract_from(p[1], q[0], p[0] * q[1]);
    }
};

/// What is seen of each triangle, padding included.
struct Sighting {
    double area[packet_width];
    double moment[packet_width];
    double doubt[packet_width];  ///< of the moment
    unsigned possible;           ///< the lanes that the line may hit
    unsigned certain;            ///< those that it does hit, off their edges
};

/// Where a certain hit lies. The t that `hit_triangle` gives is within these bounds.
struct Bracket {
    double low;
    double high;
};

class Sight {
public:
    Sight() = default;
    /// The course has a length.
    explicit Sight(const Course& course) : thickness_(8 * course.thickness) {
        const Double4 size = abs(course.direction);
        const Double4 speed = max_of_lanes(size);
        double origin[4];
        double unit[4];
        course.origin.store(origin);
        (course.direction / speed).store(unit);
        const unsigned longest = std::countr_zero((speed <= size).bits());
        static constexpr std::uint16_t cycle[] = {1, 2, 0, 1, 2};
        for (std::size_t k = 0; k < 3; ++k) {
            axes_[k] = cycle[longest + k];
            origin_[k] = origin[axes_[k]];
        }
        for (std::size_t k = 0; k < 2; ++k) slopes_[k] = unit[axes_[k]] * unit[longest];
        rate_ = speed[0] * unit[longest];
    }

    void look(const CornerLanes* corners, Sighting& seen) const {
        const auto sheared = [&](const CornerLanes& corner) {
            const auto from_origin = [&](std::size_t k) {
                return Double4::load(corner.xyz[axes_[k]]) - Double4(origin_[k]);
            };
            const Double4 depth = from_origin(2);
            return Vec3<Double4>{multiply_subtract_from(Double4(slopes_[0]), depth, from_origin(0)),
                                 multiply_subtract_from(Double4(slopes_[1]), depth, from_origin(1)),
                                 depth};
        };
        const Shadow shadow(sheared(corners[0]), sheared(corners[1]), sheared(corners[2]));
        const Double4 radius = shadow.radius();
        const Double4 extent = max(radius, shadow.sizes[2]);
        const Double4 blur =
            multiply_add(extent, Double4(derived::shear_error), Double4(thickness_));
        const Double4 error = multiply_add(blur, radius + blur, Double4(derived::underflow_error));
        const Double4 inside = shadow.inside();
        seen.possible = (Double4(0) <= inside + error).bits();
        seen.certain = (inside > error).bits();
        shadow.area().store(seen.area);
        shadow.moment().store(seen.moment);
        (error * extent).store(seen.doubt);
    }

    [[nodiscard]] Bracket bracket(const Sighting& seen, unsigned lane) const {
        const double moment = seen.moment[lane];
        const double doubt =
            16 * (seen.doubt[lane] + derived::least_square) + derived::t_error * abs(moment);
        const auto sides = Double2::generate(
            [&](std::size_t i) { return i == 0 ? moment - doubt : moment + doubt; });
        const Double2 ends = sides / Double2(seen.area[lane]) / Double2(rate_);
        return {min_of_lanes(ends)[0], max_of_lanes(ends)[0]};
    }

    /// Of a certain hit, in the tree's own coordinates.
    [[nodiscard]] int facing(const Sighting& seen, unsigned lane) const {
        return -sign(seen.area[lane]) * sign(rate_);
    }

private:
    // The axis of depth comes last, and is the direction's longest.
    double origin_[3];
    double slopes_[2];
    double rate_;  ///< of depth
    double thickness_;
    std::uint16_t axes_[3];
};

}  // namespace gts_bbox::GTS_BBOX_ISA
