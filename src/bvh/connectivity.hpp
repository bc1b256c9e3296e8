// The triangles of a BVH as a connected mesh.
#pragma once

#include "bvh/bvh.hpp"
#include "topology/edges.hpp"

namespace gts_bbox {

/// A face for each slot. A vertex is the first corner that has its coordinates, numbered as the
/// half edge that starts there. A padding slot repeats a vertex.
Buffer<Face> faces_of(const Bvh& bvh);

/// By slot: the least id among the faces that each hangs together with.
std::vector<Id> components_of(const Bvh& bvh, std::span<const Face> faces);

inline Point position_of(const Bvh& bvh, Vertex vertex) {
    return bvh.corner(vertex / 3, vertex % 3);
}

}  // namespace gts_bbox
