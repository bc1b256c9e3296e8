#include "geometry/predicates.hpp"

namespace gts_bbox {

// An `Exact` takes a KiB of stack, so each step has a frame of its own, which the next one reuses.
[[gnu::noinline]] Exact Arrow::exact(std::size_t axis) const {
    return Exact(head[axis]) - Exact(tail[axis]);
}

[[gnu::noinline]] Exact exact_cross(Arrow a, Arrow b, std::size_t axis) {
    const std::size_t i = (axis + 1) % 3;
    const std::size_t j = (axis + 2) % 3;
    return a.exact(i) * b.exact(j) - a.exact(j) * b.exact(i);
}

[[gnu::noinline]] Exact exact_triple_product(Arrow a, Arrow b, Arrow c) {
    const auto term = [&](std::size_t axis) { return a.exact(axis) * exact_cross(b, c, axis); };
    return term(0) + term(1) + term(2);
}

[[gnu::flatten]] TripleProduct::TripleProduct(Arrow a, Arrow b, Arrow c) : factors_{a, b, c} {
    const auto twofold = [](Arrow v) {
        const auto on = [&](std::size_t k) { return Twofold::sum(v.head[k], -v.tail[k]); };
        return Vec3<Twofold>{on(0), on(1), on(2)};
    };
    value_ = dot(twofold(a), cross(twofold(b), twofold(c)));
    error_ = derived::twofold_determinant_error *
                 estimate_triple_product(a.rounded(), b.rounded(), c.rounded()).error +
             16 * derived::underflow_error;
}

double quotient(const TripleProduct& dividend, const TripleProduct& divisor) {
    const auto is_moderate = [](double x) {
        return abs(x) > 1 / derived::moderate && abs(x) < derived::moderate;
    };
    const double size = divisor.value_.high;
    if (is_moderate(dividend.value_.high) && is_moderate(size) &&
        divisor.error_ < tuned::roughest_divisor * abs(size)) {
        const double guess = dividend.value_.high / size;
        const double correction =
            (dividend.value_ - Twofold{guess, 0} * divisor.value_).high / size;
        const double doubt = 2 * (dividend.error_ + abs(guess) * divisor.error_) / abs(size) +
                             derived::twofold_quotient_error * abs(guess);
        const double low = guess + (correction - doubt);
        if (low == guess + (correction + doubt)) return low;
    }
    const auto exactly = [](const std::array<Arrow, 3>& v) {
        return exact_triple_product(v[0], v[1], v[2]);
    };
    return quotient(exactly(dividend.factors_), exactly(divisor.factors_));
}

[[gnu::noinline]] int exact_orientation_along(std::size_t axis, const Point& a, const Point& b,
                                              const Point& c) {
    const std::size_t i = (axis + 1) % 3;
    const std::size_t j = (axis + 2) % 3;
    // Axis-aligned edges and shared corners cause most zeros, and need no arithmetic.
    const bool left_is_zero = b[i] == a[i] || c[j] == a[j];
    const bool right_is_zero = b[j] == a[j] || c[i] == a[i];
    if ((left_is_zero && right_is_zero) || (b[i] == c[i] && b[j] == c[j])) return 0;
    return exact_cross({a, b}, {a, c}, axis).sign();
}

int orientation(const Point& a, const Point& b, const Point& c, const Point& p) {
    const Estimate volume = estimate_triple_product(p - a, b - a, c - a);
    if (volume.has_certain_sign()) return sign(volume.value);

    // As above: shared corners, and planes and edges that follow the axes.
    if (p == a || p == b || p == c || a == b || b == c || c == a) return 0;
    if (is_plainly_flat(p - a, b - a, c - a)) return 0;
    return exact_triple_product({a, p}, {a, b}, {a, c}).sign();
}

Point unit_normal(const Triangle& t) {
    const auto& [a, b, c] = t;
    const Point rounded = cross(b - a, c - a);
    const double error = 2 * derived::determinant_2_error * max_norm(b - a) * max_norm(c - a);
    if (error + derived::underflow_error < derived::weight_tolerance * max_norm(rounded))
        return unit_vector(rounded);
    if (a == b || b == c || c == a) return {};
    const std::array exact{exact_cross({a, b}, {a, c}, 0), exact_cross({a, b}, {a, c}, 1),
                           exact_cross({a, b}, {a, c}, 2)};
    const Exact* longest = exact.data();
    for (const Exact& each : exact) {
        if (longest->sign() == 0 || abs(quotient(each, *longest)) > 1) longest = &each;
    }
    if (longest->sign() == 0) return {};
    const auto share = [&](std::size_t k) {
        return longest->sign() * quotient(exact[k], *longest);
    };
    return unit_vector({share(0), share(1), share(2)});
}

}  // namespace gts_bbox
