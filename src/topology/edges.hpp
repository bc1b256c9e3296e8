// Finding the faces that share each edge.
#pragma once

#include <span>
#include <vector>

#include "runtime/work.hpp"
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

/// The corner that is not on the edge.
inline Vertex apex_of(std::span<const Face> faces, HalfEdge half) {
    return faces[half / 3][(half + 2) % 3];
}

/// Faces that repeat a vertex are left out.
class EdgeTable {
public:
    EdgeTable(std::span<const Face> faces, std::size_t vertex_count);

    /// Calls `visit(uses)` once for each edge. Uses with the same apex are together, in rising
    /// order.
    template <class Visit>
    void for_each(Visit visit) const {
        for (std::size_t edge = 0; edge + 1 < starts_.size(); ++edge) {
            spend_in_turn(edge);
            visit(std::span<const HalfEdge>(&uses_[starts_[edge]],
                                            starts_[edge + 1] - starts_[edge]));
        }
    }

private:
    Buffer<HalfEdge> uses_;
    std::vector<std::uint32_t> starts_;
};

}  // namespace gts_bbox
