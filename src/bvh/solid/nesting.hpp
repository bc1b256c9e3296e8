// Which shells bound a solid, and which a cavity.
#pragma once

#include "bvh/solid/weighted_mesh.hpp"
#include "topology/orientation.hpp"

namespace gts_bbox {

struct Nesting {
    /// `mesh` has the orientation's weights.
    Nesting(const WeightedMesh& mesh, const Orientation& orientation);

    std::vector<std::int8_t> signs;  ///< by shell: -1 if it must be turned inside out, or else 1
    std::size_t cavities = 0;
    bool has_guessed = false;  ///< that a shell is a cavity, for want of a clear orientation
};

}  // namespace gts_bbox
