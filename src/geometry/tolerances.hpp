// Each layer keeps its tolerances in a file like this, sorted by what they rest on:
//
//   derived   a bound on rounding, or on the range of numbers. A smaller one would be wrong.
//   measured  an error that tests have never seen exceeded, but that is not proved.
//   chosen    a width that is part of what an answer means.
//   tuned     a knob that only affects speed.
//
// docs/numerics.md has the longer arguments.
#pragma once

namespace gts_bbox {

/// The greatest relative error of one rounding.
inline constexpr double epsilon = 0x1p-53;
inline constexpr float float_epsilon = 0x1p-24F;

namespace derived {

// Ranges, in the caller's units or powers of them.

/// The square of a smaller length may underflow, so every allowance on a length adds it.
inline constexpr double least_length = 0x1p-500;
inline constexpr double least_square = least_length * least_length;
/// What products lose to underflow, even when multiplied by a further `max_coordinate`.
inline constexpr double underflow_error = 0x1p-730;
/// Numbers from its inverse up to it can be divided or multiplied in pairs, with bits to spare.
inline constexpr double moderate = 0x1p400;
/// Stands for infinity where a sum or a product must stay a number.
inline constexpr double largest_finite = 1e300;

// Errors, relative to the sum of the magnitudes of the terms.

inline constexpr double determinant_2_error = 4.5 * epsilon;
inline constexpr double determinant_3_error = 9 * epsilon;
/// In pairs of doubles, as a share of the error in doubles.
inline constexpr double twofold_determinant_error = 32 * epsilon;
/// Of a quotient in pairs of doubles, relative to it.
inline constexpr double twofold_quotient_error = 256 * epsilon * epsilon;
/// Of the quotient of two exact numbers that were each rounded first, relative to it.
inline constexpr double rough_quotient_error = 16 * epsilon;
/// Of a moved point.
inline constexpr double move_error = 16 * epsilon;
/// Of a pose's stretch, relative to it.
inline constexpr double stretch_error = 32 * epsilon;

/// A hit's t and weights are estimated only where their parts are this good, relatively.
inline constexpr double t_tolerance = 0x1p-40;
inline constexpr double weight_tolerance = 0x1p-32;
/// Four times the relative error that this leaves in t; and as a length, what underflow adds.
inline constexpr double t_error = 16 * t_tolerance;
inline constexpr double t_underflow = 0x1p-700;

}  // namespace derived

namespace chosen {

/// How far the products of a rotation's rows may be from 0 and 1. Floats are well within it.
inline constexpr double rotation_tolerance = 1e-5;

}  // namespace chosen

namespace tuned {

/// The weight of a box's squared girth in its area, which tells boxes without area apart.
inline constexpr float girth_in_area = 0x1p-20F;
/// A divisor with a greater relative error goes straight to exact arithmetic.
inline constexpr double roughest_divisor = 0x1p-20;

}  // namespace tuned
}  // namespace gts_bbox
