// Exact orientation signs: a floating-point estimate with an error bound, and exact arithmetic
// where that is in doubt. The filter is of the kind in Shewchuk, "Adaptive Precision
// Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997).
#pragma once

#include "geometry/exact.hpp"
#include "geometry/tolerances.hpp"
#include "geometry/twofold.hpp"
#include "geometry/vec.hpp"

namespace gts_bbox {

/// The vector `head - tail`, kept unevaluated so that it can still be had exactly.
struct Arrow {
    const Point& tail;
    const Point& head;

    [[nodiscard]] Point rounded() const { return head - tail; }
    [[nodiscard]] Exact exact(std::size_t axis) const;
};

/// `T` is a double, or SIMD lanes.
template <class T>
struct EstimateOf {
    T value;
    T error;  ///< the true value is no farther than this

    [[nodiscard]] auto has_certain_sign() const { return abs(value) > error; }
};
using Estimate = EstimateOf<double>;

/// a . (b x c), for vectors that were each rounded once.
template <class T>
EstimateOf<T> estimate_triple_product(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c) {
    const Vec3<T> p = abs(b);
    const Vec3<T> q = abs(c);
    const Vec3<T> terms{p[1] * q[2] + p[2] * q[1], p[2] * q[0] + p[0] * q[2],
                        p[0] * q[1] + p[1] * q[0]};
    return {dot(a, cross(b, c)),
            T(derived::determinant_3_error) * dot(abs(a), terms) + T(derived::underflow_error)};
}

/// Whether each term of a . (b x c) has a factor 0. A rounded difference is 0 only if the true one
/// is.
inline bool is_plainly_flat(const Point& a, const Point& b, const Point& c) {
    for (std::size_t k = 0; k < 3; ++k) {
        const std::size_t i = (k + 1) % 3;
        const std::size_t j = (k + 2) % 3;
        if (a[k] != 0 && ((b[i] != 0 && c[j] != 0) || (b[j] != 0 && c[i] != 0))) return false;
    }
    return true;
}

/// One component of a x b.
Exact exact_cross(Arrow a, Arrow b, std::size_t axis);
Exact exact_triple_product(Arrow a, Arrow b, Arrow c);

/// a . (b x c), to twice the precision, and exactly when even that falls short.
class TripleProduct {
public:
    TripleProduct(Arrow a, Arrow b, Arrow c);

    /// The double nearest to the true ratio. The divisor is not 0.
    friend double quotient(const TripleProduct& dividend, const TripleProduct& divisor);

private:
    std::array<Arrow, 3> factors_;
    Twofold value_;
    double error_;
};

int exact_orientation_along(std::size_t axis, const Point& a, const Point& b, const Point& c);

/// The sign of component `axis` of (b - a) x (c - a): 1 if abc turns left, seen from that axis.
inline int orientation_along(std::size_t axis, const Point& a, const Point& b, const Point& c) {
    const std::size_t i = (axis + 1) % 3;
    const std::size_t j = (axis + 2) % 3;
    const double left = (b[i] - a[i]) * (c[j] - a[j]);
    const double right = (b[j] - a[j]) * (c[i] - a[i]);
    const Estimate area{left - right, derived::determinant_2_error * (abs(left) + abs(right)) +
                                          derived::underflow_error};
    return area.has_certain_sign() ? sign(area.value) : exact_orientation_along(axis, a, b, c);
}

/// 1 if `p` is on the side of abc that its normal (b - a) x (c - a) points to, 0 in its plane.
int orientation(const Point& a, const Point& b, const Point& c, const Point& p);

inline int orientation(const Triangle& t, const Point& p) {
    return orientation(t[0], t[1], t[2], p);
}

/// Of length 1, and good to 1e-9 however thin the triangle is; or 0, if its corners are in line.
Point unit_normal(const Triangle& t);

inline bool have_opposite_signs(int a, int b, int c) {
    return (a > 0 || b > 0 || c > 0) && (a < 0 || b < 0 || c < 0);
}

}  // namespace gts_bbox
