// The generalised winding number of a mesh, and the inside that it defines.
#pragma once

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

    /// For a short boundary. The ray is always the one that grids use, so that they round alike.
    [[nodiscard]] Side side_by_crossings_above(const Point& p, int sum) const;

    [[nodiscard]] bool is_on_surface(const Point& p) const;
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Crossings {
        int sum = 0;
        bool is_on_surface = false;
        bool is_on_mended_surface = false;  ///< where closing a crack has moved it
    };

    [[nodiscard]] Crossings crossings(const AxisRay& ray) const;
    [[nodiscard]] double approximately_at(const Point& p, float remoteness) const;

    WeightedMesh mesh_;
    Boundary boundary_;
    bool is_by_parity_ = false;
    Once<Buffer<Moments>> moments_;
};

}  // namespace gts_bbox
