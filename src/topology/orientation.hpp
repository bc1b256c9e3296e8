// Making the faces of a mesh agree, from its connectivity alone.
#pragma once

#include "topology/edges.hpp"

namespace gts_bbox {

struct Orientation {
    Orientation(std::span<const Face> faces, const EdgeTable& edges);

    /// Faces that are oriented together. Most of them keep the orientation that they were given.
    struct Shell {
        std::uint32_t first_face;
        bool is_clear;  ///< whether that was so many that it means something
    };

    std::vector<Shell> shells;
    std::vector<std::uint32_t> shell_of;  ///< by face, if it counts
    /// By face: 1, or -1 if it is flipped; 0 for a copy, an inner wall, or one that repeats a
    /// vertex.
    std::vector<std::int8_t> weights;
    std::vector<BoundaryEdge> boundary;

    std::vector<bool> has_copies;  ///< by face
    std::size_t doubled_faces = 0;
    std::size_t non_manifold_edges = 0;
};

}  // namespace gts_bbox
