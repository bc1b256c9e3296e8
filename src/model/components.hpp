// The connected components of a mesh. They tell, for less than a solid costs, whether one part can
// lie within another.
#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

struct Components {
    explicit Components(const Bvh& triangles);

    [[nodiscard]] std::size_t bytes() const {
        return corners.bytes() + extremes.capacity() * sizeof(Extremes);
    }

    /// A vertex of each, in the order of their first faces.
    Bvh corners;
    /// By id of those: the vertices that are least and greatest on each axis.
    using Extremes = std::array<Point, 6>;
    std::vector<Extremes> extremes;
    /// Whether each edge has an even number of faces, so that the solid has no holes.
    bool are_closed = true;
};

}  // namespace gts_bbox
