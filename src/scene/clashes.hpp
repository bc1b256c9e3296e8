#pragma once

#include "contact/collision.hpp"
#include "scene/scene.hpp"

namespace gts_bbox {

struct ClashSearch : CollisionSearch {
    std::optional<double> deeper_than;  ///< in place of the margin
};

/// The pairs of one of `parts` and one of `against`, in order and with the lower id first.
/// Without `against`, that is all parts.
std::vector<PartPair> clashes(const Scene& scene, std::vector<PartId> parts,
                              std::optional<std::vector<PartId>> against, const ClashSearch& search,
                              const Execution& execution);

}  // namespace gts_bbox
