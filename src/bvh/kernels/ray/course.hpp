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
        return {turned(ray.origin) + column(3), turned(ray.direction().rounded()),
                instance.thickness(max_norm(ray.origin)), ray.t_min, t_max};
    }

    [[nodiscard]] bool has_length() const { return (abs(direction) > Double4(0)).bits() != 0; }

    /// The way back through a pose may leave the range of numbers.
    [[nodiscard]] bool is_usable() const {
        const Double4 largest = max(max(abs(origin), abs(direction)), Double4(thickness));
        return (largest > Double4(max_coordinate)).bits() == 0 &&
               (abs(direction) > Double4(derived::least_length)).bits() != 0;
    }
};

/// Eight courses, one in each lane.
struct Courses {
    static constexpr std::size_t width = 8;

    Vec3<Double8> origin;
    Vec3<Double8> direction;
    Double8 thickness;
    Double8 t_min;
    Double8 t_max;

    static Courses of(const Ray* rays) {
        const auto each = [&](auto number) {
            return Double8::generate([&](std::size_t i) { return number(rays[i]); });
        };
        const auto points = [&](Point Ray::*point) {
            const auto row = [&](std::size_t k) {
                return each([&](const Ray& ray) { return (ray.*point)[k]; });
            };
            return Vec3<Double8>{row(0), row(1), row(2)};
        };
        return {points(&Ray::origin), points(&Ray::head) - points(&Ray::tail), Double8(0),
                each([](const Ray& ray) { return ray.t_min; }),
                each([](const Ray& ray) { return ray.t_max; })};
    }

    [[nodiscard]] Courses within(const Instance& instance) const {
        const auto turned = [&](const Vec3<Double8>& v) {
            const auto row = [&](std::size_t k) {
                const auto& columns = instance.way_back;
                return fused_dot(
                    v, vec_cast<Double8>(Point{columns[0][k], columns[1][k], columns[2][k]}));
            };
            return Vec3<Double8>{row(0), row(1), row(2)};
        };
        const double* shift = instance.way_back[3];
        return {turned(origin) + vec_cast<Double8>(Point{shift[0], shift[1], shift[2]}),
                turned(direction), instance.thickness(max_norm(origin)), t_min, t_max};
    }
};

}  // namespace gts_bbox::GTS_BBOX_ISA
