// A ray in the coordinates of one tree.
#pragma once

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// With its last number twice.
inline Double4 lanes_of(const Point& v) {
    return Double4::generate([&](std::size_t k) { return v[std::min<std::size_t>(k, 2)]; });
}

struct Course {
    Double4 origin;
    Double4 direction;
    double thickness;  ///< by which it may be off
    double t_min;
    double t_max;

    static Course of(const Ray& ray, double t_max) {
        return {lanes_of(ray.origin), lanes_of(ray.head) - lanes_of(ray.tail), 0, ray.t_min, t_max};
    }

    static Course of(const Ray& ray, double t_max, const Instance& instance) {
        const auto column = [&](std::size_t k) { return Double4::load(instance.way_back[k]); };
        const auto turned = [&](const Point& v) {
            return fused_dot(vec_cast<Double4>(v), {column(0), column(1), column(2)});
        };
        const double slack = instance.slack * (max_norm(ray.origin) + instance.magnitude);
        return {turned(ray.origin) + column(3), turned(ray.direction().rounded()),
                2 * (slack + derived::least_length), ray.t_min, t_max};
    }

    [[nodiscard]] bool has_length() const { return (abs(direction) > Double4(0)).bits() != 0; }

    /// The way back through a pose may leave the range of numbers.
    [[nodiscard]] bool is_usable() const {
        const Double4 largest = max(max(abs(origin), abs(direction)), Double4(thickness));
        return (largest > Double4(max_coordinate)).bits() == 0 &&
               (abs(direction) > Double4(derived::least_length)).bits() != 0;
    }
};

}  // namespace gts_bbox::GTS_BBOX_ISA
