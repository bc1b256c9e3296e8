// All that a solid needs to know of how its triangles hang together. It outlives most refits.
#pragma once

#include <optional>

#include "bvh/connectivity.hpp"
#include "topology/orientation.hpp"

namespace gts_bbox {

class Skin {
public:
    explicit Skin(const Bvh& bvh);

    /// For the same tree with other coordinates: whether the same corners are still one vertex.
    [[nodiscard]] bool still_fits(const Bvh& bvh) const;

    /// How far a corner is from its vertex at most, on any axis: the width of the cracks.
    [[nodiscard]] double widest_crack(const Bvh& bvh) const;

    [[nodiscard]] const Orientation& orientation() const { return *orientation_; }
    [[nodiscard]] std::size_t bytes() const;

    /// By slot. The vertices on either side of a crack of rounding size are one.
    Buffer<Face> faces;
    /// Of the triangles as they are, with their flips, copies and cracks. One that is too long to
    /// be summed is cut off just past that length.
    std::vector<BoundaryEdge> given_boundary;
    bool is_closed = true;  ///< as given: every edge is used an even number of times
    std::size_t cracked_edges = 0;

private:
    /// For each of the loose vertices, the one among them that it becomes.
    [[nodiscard]] Buffer<Vertex> close_cracks(const Bvh& bvh) const;

    std::optional<Orientation> orientation_;
    /// Those of one face and its copies, with their ends as positions in `loose_vertices_`.
    std::vector<std::array<Vertex, 2>> loose_edges_;
    std::vector<Vertex> loose_vertices_;
    Buffer<Vertex> closing_;
    Buffer<Face> given_faces_;  ///< empty if there are no cracks
};

}  // namespace gts_bbox
