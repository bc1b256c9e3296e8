#include "geometry/ray.hpp"

#include <bit>

namespace gts_bbox {
namespace {

/// The edge opposite a corner.
Arrow edge_of(const Triangle& t, std::size_t corner) {
    return {t[(corner + 1) % 3], t[(corner + 2) % 3]};
}

/// The sum of the three weights.
TripleProduct speed_through(const Ray& ray, const Triangle& t) {
    return {ray.direction(), {t[0], t[1]}, {t[0], t[2]}};
}

int sign_of_weight(const Ray& ray, Arrow edge, const Estimate& estimate) {
    if (estimate.has_certain_sign()) return sign(estimate.value);
    const bool ends_on_edge =
        ray.tail == ray.origin && (ray.head == edge.tail || ray.head == edge.head);
    const Point direction = ray.direction().rounded();
    if (ends_on_edge || is_plainly_flat(direction, edge.tail - ray.origin, edge.rounded()) ||
        is_plainly_flat(direction, edge.head - ray.origin, edge.rounded())) {
        return 0;
    }
    return exact_triple_product(ray.direction(), {ray.origin, edge.tail}, edge).sign();
}

/// The correctly rounded t at which the ray has the coordinate `level` on that axis.
double t_at(const Ray& ray, std::size_t axis, double level) {
    if (Twofold::sum(level, -ray.origin[axis]).low == 0 &&
        Twofold::sum(ray.head[axis], -ray.tail[axis]).low == 0) {
        const double t = (level - ray.origin[axis]) / (ray.head[axis] - ray.tail[axis]);
        if (std::isnormal(t)) return t;
    }
    return quotient(Exact(level) - Exact(ray.origin[axis]), ray.direction().exact(axis));
}

/// One coordinate of a hit is often known: at a corner, or on an edge or a face across an axis.
double exact_t(const Ray& ray, const Triangle& triangle, unsigned edges) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double level = triangle[std::countr_one(edges)][axis];
        const auto fits = [&](std::size_t i) {
            return (edges >> i & 1) != 0 || triangle[i][axis] == level;
        };
        if (ray.head[axis] != ray.tail[axis] && fits(0) && fits(1) && fits(2))
            return t_at(ray, axis, level);
    }
    const auto& [a, b, c] = triangle;
    return quotient(TripleProduct({ray.origin, a}, {a, b}, {a, c}), speed_through(ray, triangle));
}

[[gnu::noinline]] std::optional<RayHit> hit_exactly(const Ray& ray, const Triangle& triangle,
                                                    const std::array<Estimate, 3>& weights) {
    std::array<int, 3> signs{};
    unsigned edges = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        signs[i] = sign_of_weight(ray, edge_of(triangle, i), weights[i]);
        edges |= static_cast<unsigned>(signs[i] == 0) << i;
    }
    if (edges == 7 || have_opposite_signs(signs[0], signs[1], signs[2])) return {};
    const double t = exact_t(ray, triangle, edges);
    if (t < ray.t_min || t > ray.t_max || std::isinf(t)) return {};
    return RayHit{t, -sign(signs[0] + signs[1] + signs[2]), edges, {}};
}

}  // namespace

[[gnu::flatten]] std::optional<RayHit> hit_triangle(const Ray& ray, const Triangle& triangle) {
    const HitEstimate<double> hit(ray.origin, ray.direction().rounded(), ray.t_min, ray.t_max,
                                  triangle);
    if (hit.is_beside) return {};
    if (!hit.is_certain) return hit_exactly(ray, triangle, hit.weights);
    if (hit.t < ray.t_min || hit.t > ray.t_max) return {};
    const auto& [u, v, w] = hit.weights;
    return RayHit{hit.t, -sign(hit.total), 0, {u.value, v.value, w.value}};
}

Point barycentric_of(const Ray& ray, const Triangle& triangle, const RayHit& hit) {
    if (hit.weights[0] != 0)
        return (1 / (hit.weights[0] + hit.weights[1] + hit.weights[2])) * hit.weights;
    if (std::popcount(hit.edges) == 2) {
        Point corner{};
        corner[std::countr_one(hit.edges)] = 1;
        return corner;
    }
    const TripleProduct total = speed_through(ray, triangle);
    const auto weight = [&](std::size_t i) {
        const Arrow edge = edge_of(triangle, i);
        return (hit.edges >> i & 1) != 0
                   ? 0
                   : quotient(TripleProduct(ray.direction(), {ray.origin, edge.tail}, edge), total);
    };
    return {weight(0), weight(1), weight(2)};
}

// Moving the origin changes the weight of an edge by its product with direction x edge.
int facing_when_nudged(const Ray& ray, const Triangle& triangle, const RayHit& hit) {
    const std::size_t axis = largest_axis(abs(ray.direction().rounded()));
    for (std::size_t i = 0; i < 3; ++i) {
        if ((hit.edges >> i & 1) == 0) continue;
        const auto change = [&](std::size_t step) {
            return exact_cross(ray.direction(), edge_of(triangle, i), (axis + step) % 3).sign();
        };
        const int first_order = change(1);
        if ((first_order != 0 ? first_order : change(2)) == hit.facing) return 0;
    }
    return hit.facing;
}

}  // namespace gts_bbox
