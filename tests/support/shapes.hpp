// Shapes whose inside is known, and the ways in which exporters change them.
#pragma once

#include <functional>
#include <numbers>

#include "support/mesh.hpp"

namespace gts_bbox::test {

Mesh box(const Point& low, const Point& high);
inline Mesh box(double low, double high) {
    return box({low, low, low}, {high, high, high});
}

/// Outward, whatever the order of the corners.
Mesh tetrahedron(const std::array<Point, 4>& corners);

/// A pipe without its caps.
Mesh tube(std::uint32_t sides, double length);

/// A closed pipe with a wall, from z = 0 up.
Mesh duct(std::uint32_t sides, double inner_radius, double outer_radius, double length);

/// The unit cube, with `cells[side]` squares along each edge of a side. The sides are in the order
/// -x, +x, -y, +y, -z, +z, and share no vertices.
Mesh patchwork_cube(const std::array<std::uint32_t, 6>& cells, int reversed_side = -1);

/// The bare faces of those unit cubes of [0, size]^3 whose centres pass the test.
Mesh bare_faces(int size, const std::function<bool(const Point&)>& is_full);

/// The centres of the unit cubes of [low, high]^3.
std::vector<Point> cell_centres(int low, int high);

Mesh joined(std::initializer_list<Mesh> parts);
Mesh without(Mesh mesh, const std::function<bool(const Triangle&)>& is_dropped);
Mesh shuffled(Mesh mesh, Random& random);
Mesh in_floats(Mesh mesh);

/// Each pair of faces that make a flat quad, in a row, is cut along its other diagonal.
Mesh recut(Mesh mesh);

/// Some faces are cut at the middle of an edge, and their neighbours are not.
Mesh with_t_junctions(const Mesh& mesh, Random& random);

inline Pose shifted_by(const Point& by) {
    return {Pose::identity().rows, by};
}
Pose turn_about(std::size_t axis, double angle);

}  // namespace gts_bbox::test
