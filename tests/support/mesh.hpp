// Meshes for tests and benchmarks.
#pragma once

#include <vector>

#include "geometry/pose.hpp"
#include "support/random.hpp"

namespace gts_bbox::test {

using Face = std::array<std::uint32_t, 3>;

struct Mesh {
    std::vector<Point> vertices;
    std::vector<Face> faces;

    [[nodiscard]] Triangle triangle(std::size_t id) const {
        return {vertices[faces[id][0]], vertices[faces[id][1]], vertices[faces[id][2]]};
    }

    [[nodiscard]] Box3 bounds() const;

    /// With three vertices of its own.
    void add(const Triangle& triangle);
};

/// [0, 1]^3 as 12 outward triangles. The last two are its x = 1 side.
Mesh cube();

/// A closed, outward, bumpy ball of radius about 1, with 8 * 4^levels faces.
Mesh blob(int levels);

/// A closed tube of radius 1 along z: two slivers for each side, and then fans for caps. With a
/// `seam`, the last side ends at vertices of its own, which miss the first by rounding.
Mesh pipe(std::uint32_t sides, double length, bool has_seam = false);

/// The squares of [0, size]^2 in the plane z = 0, facing up.
Mesh sheet(std::uint32_t size);

/// A rotation off every axis, which differs with the seed.
Pose any_rotation(std::uint64_t seed = 1);

Mesh posed(Mesh mesh, const Pose& pose);
Mesh turned(const Mesh& mesh, std::uint64_t seed = 1);

/// Each face cut in four at its edge midpoints.
Mesh subdivided(const Mesh& mesh);

/// scale * vertex + offset.
Mesh moved(Mesh mesh, const Point& offset, double scale = 1);

Mesh reversed(Mesh mesh);
Mesh unshared(const Mesh& mesh);
Mesh joined(Mesh mesh, const Mesh& other);

/// A mesh that is hard in one or more ways: ties, duplicates, flat or collinear sets, slivers,
/// fans, nesting, far offsets, signed zeros, extreme and nested scales, strays, far parts, turned
/// pipes and many repeats. It has at most about `size` faces.
Mesh nasty_mesh(Random& random, std::size_t size);

/// A point on a vertex, an edge or a face, next to one, among them, or far away.
Point nasty_point(Random& random, const Mesh& mesh);

}  // namespace gts_bbox::test
