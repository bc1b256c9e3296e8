#include "geometry/ray.hpp"

namespace gts_bbox {
namespace {

// Estimates are used when they are at least this good, relatively.
constexpr double t_tolerance = 0x1p-40;
constexpr double weight_tolerance = 0x1p-32;

std::optional<RayHit> hit_exactly(const Ray& ray, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const Vec3<Exact> weight{exact_triple_product(ray.direction(), {ray.origin, b}, {b, c}),
                             exact_triple_product(ray.direction(), {ray.origin, c}, {c, a}),
                             exact_triple_product(ray.direction(), {ray.origin, a}, {a, b})};
    if (have_opposite_signs(weight[0].sign(), weight[1].sign(), weight[2].sign())) return {};
    const Exact total = weight[0] + weight[1] + weight[2];
    if (total.sign() == 0) return {};

    const double t = quotient(exact_triple_product({ray.origin, a}, {a, b}, {a, c}), total);
    if (t < ray.t_min || t > ray.t_max || std::isinf(t)) return {};
    return RayHit{
        t,
        {quotient(weight[0], total), quotient(weight[1], total), quotient(weight[2], total)},
        weight[0].sign() * weight[1].sign() * weight[2].sign() == 0};
}

bool is_accurate(const Estimate& estimate) {
    return estimate.error <= t_tolerance * abs(estimate.value);
}

}  // namespace

std::optional<RayHit> hit_triangle(const Ray& ray, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const Point direction = ray.direction().rounded();
    const std::array weight{estimate_triple_product(direction, b - ray.origin, c - b),
                            estimate_triple_product(direction, c - ray.origin, a - c),
                            estimate_triple_product(direction, a - ray.origin, b - a)};
    for (const Estimate& each : weight) {
        if (!each.has_certain_sign()) return hit_exactly(ray, triangle);
    }
    const Point values{weight[0].value, weight[1].value, weight[2].value};
    if (have_opposite_signs(sign(values[0]), sign(values[1]), sign(values[2]))) return {};

    const double total = values[0] + values[1] + values[2];
    const Estimate height = estimate_triple_product(a - ray.origin, b - a, c - a);
    const Estimate speed = estimate_triple_product(direction, b - a, c - a);
    if (!is_accurate(height) || !is_accurate(speed) ||
        weight[0].error + weight[1].error + weight[2].error > weight_tolerance * abs(total)) {
        return hit_exactly(ray, triangle);
    }
    const double t = height.value / speed.value;
    const double doubt = 4 * t_tolerance * abs(t);
    if (!std::isnormal(t) || abs(t - ray.t_min) <= doubt || abs(t - ray.t_max) <= doubt) {
        return hit_exactly(ray, triangle);
    }
    if (t < ray.t_min || t > ray.t_max) return {};
    return RayHit{t, (1 / total) * values, false};
}

}  // namespace gts_bbox
