// The branch-free vocabulary of the geometric kernels, for one number. SIMD lanes overload the same
// names with the same rounding, so a kernel written once gives the same bits at every width.
#pragma once

#include <cmath>
#include <concepts>

namespace gts_bbox {

using std::abs;
using std::sqrt;

/// Coordinates up to this magnitude can be subtracted and cubed without overflow.
inline constexpr double max_coordinate = 1e100;

/// `b` if the two are equal or unordered.
template <std::floating_point T>
constexpr T min(T a, T b) {
    return a < b ? a : b;
}

/// `b` if the two are equal or unordered.
template <std::floating_point T>
constexpr T max(T a, T b) {
    return a > b ? a : b;
}

template <std::floating_point T>
constexpr T select(bool condition, T if_true, T if_false) {
    return condition ? if_true : if_false;
}

constexpr bool both(bool a, bool b) {
    return a && b;
}

template <class T>
constexpr T clamp(T value, T low, T high) {
    return min(max(value, low), high);
}

template <class T>
constexpr T square(T value) {
    return value * value;
}

/// Through memory, because GCC 12's vectoriser drops a plain round trip.
inline double rounded_to_float(double value) {
    const volatile auto rounded = static_cast<float>(value);
    return rounded;
}

constexpr int sign(double value) {
    return static_cast<int>(value > 0) - static_cast<int>(value < 0);
}

}  // namespace gts_bbox
