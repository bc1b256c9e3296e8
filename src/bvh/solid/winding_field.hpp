// The generalised winding number of a mesh, and the inside that it defines.
#pragma once

#include <optional>

#include "bvh/solid/boundary.hpp"
#include "bvh/solid/weighted_mesh.hpp"
#include "runtime/once.hpp"

namespace gts_bbox {

enum class Side : std::uint8_t { outside, inside, surface };

class WindingField {
public:
    /// The mesh's arrays must outlive this.
    WindingField(const WeightedMesh& mesh, std::span<const BoundaryEdge> boundary);

    [[nodiscard]] const WeightedMesh& mesh() const { return mesh_; }
    [[nodiscard]] const Boundary& boundary() const { return boundary_; }

    /// For a closed mesh that cannot be oriented: inside is then behind an odd number of triangles.
    void go_by_parity() { is_by_parity_ = true; }
    [[nodiscard]] bool is_by_parity() const { return is_by_parity_; }
    /// Whether the crossings of a ray alone say what is inside.
    [[nodiscard]] bool is_watertight() const { return is_by_parity_ || boundary_.is_empty(); }

    [[nodiscard]] double at(const Point& p) const;

    /// Inside is where the winding number is beyond +-1/2. `surface` is exact.
    [[nodiscard]] Side side_of(const Point& p) const;

    /// For a watertight mesh, or where the boundary's share is known to be under 1/2.
    [[nodiscard]] Side side_by_crossings(int sum) const {
        return (is_by_parity_ ? sum % 2 : sum) != 0 ? Side::inside : Side::outside;
    }

    /// For a short boundary, from the crossings of any ray; unless it is so close a call that the
    /// choice of the ray could matter.
    [[nodiscard]] std::optional<Side> side_by_ray(const AxisRay& ray, int sum) const;

    [[nodiscard]] bool is_on_surface(const Point& p) const;
    [[nodiscard]] std::size_t bytes() const;

private:
    /// Nothing if the ray starts on the surface.
    [[nodiscard]] std::optional<int> crossings(const AxisRay& ray) const;
    [[nodiscard]] double approximately_at(const Point& p, float remoteness) const;

    WeightedMesh mesh_;
    Boundary boundary_;
    bool is_by_parity_ = false;
    Once<Buffer<Moments>> moments_;
};

}  // namespace gts_bbox
