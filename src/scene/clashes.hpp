#pragma once

#include "contact/collision.hpp"
#include "scene/scene.hpp"

namespace gts_bbox {

struct ClashSearch : CollisionSearch {
    std::optional<double> deeper_than;  ///< for parts of triangles, in place of the rest
};

/// The pairs with at least one of `parts`, in order and with the lower id first.
std::vector<PartPair> clashes(const Scene& scene, std::vector<PartId> parts,
                              const ClashSearch& search, const Execution& execution);

}  // namespace gts_bbox
