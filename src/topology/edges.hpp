// Finding the faces that share each edge.
#pragma once

#include <span>

#include "topology/merge.hpp"

namespace gts_bbox {

using Face = std::array<Vertex, 3>;

/// It has no area, and its edges cancel.
inline bool repeats_a_vertex(const Face& face) {
    return face[0] == face[1] || face[1] == face[2] || face[2] == face[0];
}

/// One face's use of an edge: three times the face's number, plus the corner where it starts.
using HalfEdge = std::uint32_t;

inline Vertex start_of(std::span<const Face> faces, HalfEdge half) {
    return faces[half / 3][half % 3];
}

inline Vertex end_of(std::span<const Face> faces, HalfEdge half) {
    return faces[half / 3][(half + 1) % 3];
}

/// Calls `visit` once for each edge, with its uses in rising order. Faces that repeat a vertex are
/// left out.
void for_each_edge(std::span<const Face> faces, std::size_t vertex_count,
                   FunctionRef<void(std::span<const HalfEdge> uses)> visit);

}  // namespace gts_bbox
