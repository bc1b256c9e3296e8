// The tolerances of the BVH; geometry/tolerances.hpp explains the kinds. A local unit is half the
// size of the frame, or a little more.
#pragma once

#include "geometry/tolerances.hpp"

namespace gts_bbox {

namespace derived {

// Floats.

/// What every float test concedes to rounding, in local units.
inline constexpr double float_margin = 32 * double{float_epsilon};
/// As a share of a size or of its square, it outweighs the float operations behind that.
inline constexpr float float_growth = 32 * float_epsilon;
/// In local units. Coordinates are at most about 1, so this step rounds a side outward.
inline constexpr float outward_step = 4 * float_epsilon;
/// How far the length of a stored normal may be from 1.
inline constexpr double normal_error = 4 * double{float_epsilon};
/// In local units: the square of a smaller length underflows, and that of its inverse overflows.
inline constexpr float least_float_length = 0x1p-60F;
/// In local units to the fourth: a normal whose squared length is less has lost its direction.
inline constexpr float least_normal_square = 0x1p-100F;
/// A smaller component of a ray, beside its longest, is raised to this. That avoids dividing by 0,
/// and bends the ray by far less than the margin. The second is for doubles.
inline constexpr float least_float_component = 0x1p-30F;
inline constexpr double least_component = 0x1p-100;
/// The most that a ray of a beam moves sideways for each step in depth.
inline constexpr double steepest_slope = 1.25;
/// Over four times what shearing along such a ray may move a corner by, relatively.
inline constexpr float float_shear_error = 48 * float_epsilon;

// Doubles, relative to the lengths that enter a test, or to their squares.

/// A few operations: a slab test, or the distance to a disc.
inline constexpr double short_test_error = 32 * epsilon;
/// A test with a change of axes, or with the distance kernel behind it. Precise bounds grow by it.
inline constexpr double long_test_error = 128 * epsilon;
/// The sides of a box, from its centre and its half-size.
inline constexpr double side_error = 4 * epsilon;
/// How far the products of an oriented box's axes may be from 0 and 1.
inline constexpr double axes_error = 8 * epsilon;
/// Sliding a ray's origin to the frame.
inline constexpr double slide_error = 16 * epsilon;
/// Four times what shearing along a ray may move a corner by.
inline constexpr double shear_error = 64 * epsilon;
/// The gap between the children of two trees, and between two triangles, along an axis.
inline constexpr double child_gap_error = 64 * epsilon;
inline constexpr double triangle_gap_error = 512 * epsilon;
/// Added under the root of an axis's squared length, it covers what that lost to underflow.
inline constexpr double least_axis_square = 0x1p-900;
/// A point's way back through a pose, for each square of the pose's condition number.
inline constexpr double way_back_error = 32 * epsilon;

// Solid angles.

/// In local units. From so far, an angle is far below rounding, and its terms would overflow.
inline constexpr double farthest_for_angles = 0x1p200;
/// The same for moments in floats, in radii of their node.
inline constexpr double farthest_for_moments = 0x1p40;
/// In the scale of a rim: how far a vertex on a ray's line is put off it.
inline constexpr double vanishing_move = 0x1p-150;

}  // namespace derived

namespace tuned {

/// In local units. Floats do not tell smaller children apart, so their node gets precise bounds.
inline constexpr float smallest_plain_size = 32 * derived::float_margin;
/// Rays in a batch gain so much from floats that they keep to them down to this size.
inline constexpr float smallest_size_for_rays = 2 * derived::float_margin;
/// A range that is smaller than this share of its distance from the frame's centre, and this many
/// local units, is split in a frame of its own.
inline constexpr float smallest_range = 0x1p-13F;
inline constexpr float smallest_range_at_centre = 0x1p-30F;
/// The cost of a way to collapse that is not possible.
inline constexpr float prohibitive_cost = 0x1p100F;
/// It keeps a product of crowdings finite.
inline constexpr float most_crowding = 1e30F;
/// The squared sine below which two directions are too near to make axes from.
inline constexpr double least_sine_squared = 0x1p-4;
/// A gap within this share of the limit and the sizes is measured again in doubles.
inline constexpr double near_tie = 0x1p-13;
/// The radius that is guessed in a cloud, over the mean of the distances before.
inline constexpr double radius_over_mean = 1.9;
/// Under a pose with a greater condition number, distances in the tree's own frame prune poorly.
inline constexpr double nearly_rigid = 1 + 0x1p-8;

}  // namespace tuned
}  // namespace gts_bbox
