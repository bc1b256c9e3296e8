// What the boundary of a mesh adds to its winding number. That number is the signed crossings of a
// ray, plus the solid angle that the boundary spans with the point opposite the ray, over 4 pi
// (Martens, Trettner and Bessmeltsev, "The Antipodal Method", 2026).
#pragma once

#include "bvh/kernels.hpp"
#include "topology/edges.hpp"

namespace gts_bbox {

/// A connected part of a boundary: the rim of a hole, as a rule.
struct Rim {
    Box3 box;
    double area;  ///< of a cone that closes it within the box, in the frame's units
    std::vector<BoundaryEdge> edges;
};

std::vector<Rim> rims_of(const Bvh& bvh, std::span<const BoundaryEdge> edges);

class Boundary {
public:
    /// Beyond this many edges, summing over them takes longer than the multipole expansion.
    static constexpr std::size_t most_edges = 1024;

    Boundary(const Bvh& bvh, std::span<const BoundaryEdge> edges);

    [[nodiscard]] bool is_empty() const { return edge_count_ == 0; }
    /// The functions below need a short boundary.
    [[nodiscard]] bool is_short() const { return edge_count_ <= most_edges; }

    [[nodiscard]] double share(const AxisRay& ray) const;

    /// To within `tolerance`, which spares the rims that are small or far.
    [[nodiscard]] double rough_share(const AxisRay& ray, double tolerance) const;

    /// A bound on the share of any ray that stays in `region`.
    [[nodiscard]] double greatest_share(const Box3& region) const;

    [[nodiscard]] std::size_t bytes() const { return std::span(lanes_).size_bytes(); }

private:
    struct Part {
        Box3 box;
        double area;
        std::size_t first_lanes;
        std::size_t lanes_count;
    };

    [[nodiscard]] double greatest_share(const Part& part, const Box3& origins,
                                        const Box3& path) const;
    [[nodiscard]] double share_of(std::span<const EdgeLanes> lanes, const AxisRay& ray) const;

    std::size_t edge_count_;
    double scale_;
    std::vector<Part> parts_;
    std::vector<EdgeLanes> lanes_;
};

}  // namespace gts_bbox
