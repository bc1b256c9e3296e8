// The tolerances of queries between two trees; geometry/tolerances.hpp explains the kinds.
#pragma once

#include "geometry/scalar.hpp"
#include "geometry/tolerances.hpp"

namespace gts_bbox {

/// Thrown for a caller's tolerance that rounding leaves no room for.
struct TooFine {
    double tolerance;
    double finest;
};

inline void require_room_for(double tolerance, double finest) {
    if (tolerance < finest) throw TooFine{tolerance, finest};
}

namespace derived {

/// Of a vertex on its way, relative to the magnitudes of the parts and of the motion.
inline constexpr double motion_error = 16 * epsilon;
/// It takes a margin or a speed above whatever rounding makes of it in a part's own test.
inline constexpr double reach_growth = 1 + 0x1p-40;
/// Of the box around an arc, relative to its radius.
inline constexpr double arc_error = 512 * epsilon;
/// Of the difference of two bounds, relative to the tolerance that it is held to.
inline constexpr double difference_error = 8 * epsilon;
/// No two parts are farther apart, and it squares without overflow.
inline constexpr double longest_reach = 16 * max_coordinate;
/// A pose whose entries are beyond this, or all under its inverse, is applied to the vertices: its
/// product with another's inverse could overflow when squared.
inline constexpr double largest_scale = 1e40;

}  // namespace derived

namespace measured {

// These rest on the error of the distance kernel, which is tested against rationals to be under 16
// epsilon. Both are relative to the largest coordinate.

/// Of a sum of two distances.
inline constexpr double depth_error = 32 * epsilon;
/// Of a distance from a corner of a piece, with the rounding of every cut that made the piece.
inline constexpr double hausdorff_error = 1024 * epsilon;

}  // namespace measured

namespace chosen {

/// How far from a rotation the turn between two poses may be, for each unit of their condition
/// number, and at most. Matrices that were printed with three decimals are within it.
inline constexpr double turn_tolerance = 4e-3;
inline constexpr double widest_turn_tolerance = 0.05;
/// The default tolerances, as shares of the width of the narrower part.
inline constexpr double depth_tolerance = 1e-4;
inline constexpr double sweep_tolerance = 1e-6;
/// The inside of an open solid ends within this share of a hole's size from its rim's box.
inline constexpr double hole_reach = 0.25;
/// As shares of `deeper_than`: faces that are this near may coincide, and parts whose boxes overlap
/// by no more do not pass through each other.
inline constexpr double widest_coincidence = 0x1p-8;
inline constexpr double least_passage = 0x1p-10;
/// In multiples of `deeper_than`: how far through a wall a part is followed. A thicker wall shows
/// in the depth.
inline constexpr int longest_arm = 6;
/// As a share of a thin rod's width: how far from a wall's edge it must pass.
inline constexpr double passing_radius = 0.4;
/// Whether an open solid holds a cell is asked this share of the way from each corner to the
/// middle.
inline constexpr double corner_inset = 0x1p-4;

}  // namespace chosen

namespace tuned {

/// Past so many cuts, every other one halves the piece, which is sure to make it small.
inline constexpr unsigned max_guided_depth = 48;
/// In slacks: from any nearer, the direction to a face is not used for a cut.
inline constexpr double least_sighting = 0x1p24;
/// As a share of the motion. A pair that can only advance by less is opened instead.
inline constexpr double shortest_step = 0x1p-10;
/// The longest of the ways out in so many crossing pairs is taken as the next step.
inline constexpr unsigned crossings_per_step = 4;
/// Directions whose way out is within this factor of the shortest are refined, but only so many.
inline constexpr double promising_way_out = 1.15;
inline constexpr std::size_t refined_directions = 4;
/// A resting part is lifted in at most so many free directions at each stop.
inline constexpr unsigned most_lifts = 4;
/// Under a pose with a greater condition number, a wide search is faster on moved vertices.
inline constexpr double skewed = 1 + 0x1p-4;

}  // namespace tuned
}  // namespace gts_bbox
