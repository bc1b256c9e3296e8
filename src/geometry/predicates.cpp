#include "geometry/predicates.hpp"

namespace gts_bbox {

Exact exact_triple_product(Arrow a, Arrow b, Arrow c) {
    return dot(a.exact(), cross(b.exact(), c.exact()));
}

int exact_orientation_along(std::size_t axis, const Point& a, const Point& b, const Point& c) {
    const std::size_t i = (axis + 1) % 3;
    const std::size_t j = (axis + 2) % 3;
    // Axis-aligned edges and shared corners cause most zeros, and need no arithmetic.
    const bool left_is_zero = b[i] == a[i] || c[j] == a[j];
    const bool right_is_zero = b[j] == a[j] || c[i] == a[i];
    if ((left_is_zero && right_is_zero) || (b[i] == c[i] && b[j] == c[j])) return 0;

    const auto from_a = [&](const Point& p, std::size_t k) { return Exact(p[k]) - Exact(a[k]); };
    return (from_a(b, i) * from_a(c, j) - from_a(b, j) * from_a(c, i)).sign();
}

int orientation(const Point& a, const Point& b, const Point& c, const Point& p) {
    const Estimate volume = estimate_triple_product(p - a, b - a, c - a);
    if (volume.has_certain_sign()) return sign(volume.value);

    // As above: shared corners, and planes and edges that follow the axes.
    if (p == a || p == b || p == c || a == b || b == c || c == a) return 0;
    if (is_plainly_flat(p - a, b - a, c - a)) return 0;
    return exact_triple_product({a, p}, {a, b}, {a, c}).sign();
}

}  // namespace gts_bbox
