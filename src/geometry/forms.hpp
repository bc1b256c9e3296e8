// Homogeneous polynomials in x, y and z, by their coefficients. A linear one is a Vec3.
#pragma once

#include "geometry/vec.hpp"

namespace gts_bbox {

/// xx, xy, xz, yy, yz, zz
using Quadratic = std::array<double, 6>;
/// xxx, xxy, xxz, xyy, xyz, xzz, yyy, yyz, yzz, zzz
using Cubic = std::array<double, 10>;

inline constexpr Quadratic squared_length{1, 0, 0, 1, 0, 1};

/// Adds the product of a linear or quadratic form and a linear one.
template <std::size_t Terms, std::size_t SumTerms>
void add_product(std::array<double, SumTerms>& sum, const std::array<double, Terms>& form,
                 const Point& linear) {
    constexpr std::size_t places[6][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5},
                                          {3, 6, 7}, {4, 7, 8}, {5, 8, 9}};
#pragma GCC unroll 6
    for (std::size_t i = 0; i < Terms; ++i) {
        for (std::size_t k = 0; k < 3; ++k) sum[places[i][k]] += form[i] * linear[k];
    }
}

inline double laplacian(const Quadratic& q) {
    return 2 * (q[0] + q[3] + q[5]);
}

inline Point laplacian(const Cubic& c) {
    return 2 * Point{3 * c[0] + c[3] + c[5], c[1] + 3 * c[6] + c[8], c[2] + c[7] + 3 * c[9]};
}

/// The value at `u` of the quadratic form whose coefficients are `coefficient(first)` and on.
template <class T, class Coefficient>
T quadratic_at(const Vec3<T>& u, Coefficient coefficient, std::size_t first = 0) {
    const auto c = [&](std::size_t i) { return coefficient(first + i); };
    return u[0] * dot(u, {c(0), c(1), c(2)}) + u[1] * (u[1] * c(3) + u[2] * c(4)) +
           u[2] * u[2] * c(5);
}

template <class T, class Coefficient>
T cubic_at(const Vec3<T>& u, Coefficient c, std::size_t first = 0) {
    return u[0] * quadratic_at(u, c, first) +
           u[1] * u[1] * (u[1] * c(first + 6) + u[2] * c(first + 7)) +
           u[2] * u[2] * (u[1] * c(first + 8) + u[2] * c(first + 9));
}

}  // namespace gts_bbox
