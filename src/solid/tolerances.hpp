// The tolerances of the solid; geometry/tolerances.hpp explains the kinds. Zoomed units are those
// in which the part at hand has a size of about 1.
#pragma once

#include <array>

#include "geometry/tolerances.hpp"

namespace gts_bbox {

namespace derived {

/// Of an addition to a running sum, relative to the sum.
inline constexpr double addition_error = 2 * epsilon;
/// Of a triangle's reach along an axis, relative to the largest coordinate.
inline constexpr double reach_error = 128 * epsilon;
/// Of the plane through a point with a bound on normals, relative to the largest coordinate.
inline constexpr double normal_side_error = 0x1p-40;
/// In zoomed units: lengths from its inverse up to it have a finite square and a cube above 0.
inline constexpr double zoomed_range = 0x1p200;

}  // namespace derived

namespace measured {

// These rest on the error of the distance kernel, and are relative to the largest coordinate.

/// Of a distance to a face.
inline constexpr double distance_error = 128 * epsilon;
/// Of a bound on one cell's distance that is drawn from another's.
inline constexpr double grid_bound_error = 512 * epsilon;
/// A point that is exactly on an edge is never measured to be farther from it.
inline constexpr double on_edge_distance = 0x1p-40;

/// A point that is put this far off a face is off it, however it and the cuts on the face round.
inline constexpr double probe_height = 64 * epsilon;

// Winding numbers.

/// The rounding in the sum over a whole rim, and in that over its chords.
inline constexpr double rim_sum_error = 0x1p-33;
inline constexpr double chord_sum_error = 0x1p-40;
/// Very near an edge its share is lost in rounding, which counts as a lid of this area. It is
/// relative to the edge's squared length.
inline constexpr double least_lid = 0x1p-40;

/// The far field's greatest error when it expands subtrees that are so many radii away.
struct FarFieldError {
    float remoteness;
    double error;
};
inline constexpr std::array<FarFieldError, 3> far_field_errors{{{2, 0.1}, {4, 0.01}, {12, 3e-4}}};

}  // namespace measured

namespace chosen {

/// An open surface holds a point where its winding number is beyond this. It is just over a half,
/// which is the very value across a flat hole.
inline constexpr double winding_threshold = 0.5 + 0x1p-30;

/// Under a pose whose condition number is no greater, holes are judged as they were before it.
inline constexpr double evenly_scaled = 1 + 0x1p-8;
/// Under this, the faces around a point face it. Parts that face both ways add up to about 0.
inline constexpr double inward_winding = -0.25;

/// A crack is at most 16 roundings of a float wide, relative to the coordinates; and at most a
/// small share of its edge, which keeps the detail of a mesh that is far from the origin.
inline constexpr double crack_by_magnitude = 16 * double{float_epsilon};
inline constexpr double crack_by_length = 0x1p-6;
/// Coordinates that are not floats may have been, within so many sizes of the mesh and of an edge
/// from the origin. Farther out, the rounding of doubles counts, here as a share of that of floats.
inline constexpr double floats_reach_in_meshes = 0x1p6;
inline constexpr double floats_reach_in_edges = 0x1p15;
inline constexpr double doubles_as_floats = 0x1p-26;
/// Any edge may have been rounded to floats this many of its lengths from the origin.
inline constexpr double least_reach_in_edges = 16;
/// The same two as for a crack, for how far a body may stick out of one that holds it.
inline constexpr double overhang_by_magnitude = 64 * double{float_epsilon};
inline constexpr double overhang_by_size = 0x1p-8;
/// The shares of that depth at which a point is sought behind the face of a thin body.
inline constexpr std::array probe_depths{1.0, 0x1p-12, 0x1p-24};
/// Two faces whose normals' product is within this of 1 are flush, and do not cross.
inline constexpr double flush_cosine_gap = 0x1p-10;

/// Two faces whose normals' product is within this of 1 or -1 may lie on each other.
inline constexpr double parallel_cosine_gap = 0x1p-16;

/// An opening is covered where another face is within this share of its size. That is asked on a
/// lattice with so many points on a side.
inline constexpr double cover_reach = 0x1p-6;
inline constexpr std::size_t lid_samples_a_side = 5;
/// An open surface has an inside of its own if lids for its holes are at most this much of its
/// area. A double-sided one is a sheet beyond the second share.
inline constexpr double largest_lids = 0.4;
inline constexpr double largest_double_sided_lids = 0.1;

/// What lids give stands if so many samples put it within so many standard deviations.
struct VolumeCheck {
    std::size_t samples;
    double deviations;
};
inline constexpr std::array<VolumeCheck, 2> volume_checks{{{1 << 12, 0.5}, {1 << 16, 3}}};

/// Two faces at an edge lie on each other if the angle between them is less than this.
inline constexpr double cancelling_angle = 0x1p-6;
/// A vote on which way a patch faces is a tie within this share of its area.
inline constexpr double tied_vote = 0x1p-20;
/// Lengths of edges are compared as integers, in this many steps to a zoomed unit.
inline constexpr double length_steps = 0x1p24;
/// A foot with a smaller barycentric weight counts as on the edge opposite that corner.
inline constexpr double negligible_weight = 0x1p-40;

}  // namespace chosen

namespace tuned {

/// The errors in the winding number that each chord of a rim may have, at first and at last.
inline constexpr double rough_chord_error = 0.06;
inline constexpr double fine_chord_error = 1e-4;
/// The faces around a vertex are tested against each other only up to this many.
inline constexpr std::size_t largest_small_fan = 32;
/// In a tree that is more crowded, the boxes of faces say little about which meet.
inline constexpr double most_crowding_for_boxes = 16;
/// With so many cuts still to make, a piece is first tested for lying in another part.
inline constexpr std::size_t fewest_cuts_to_bury = 6;
/// A piece with so many cuts still to make is halved first.
inline constexpr std::size_t fewest_cuts_to_halve = 16;
/// In radii of its node: it keeps the rounding of a query small beside its distance from a cluster.
inline constexpr float least_cluster_radius = 0x1p-12F;

}  // namespace tuned
}  // namespace gts_bbox
