#pragma once

#include "scene/scene.hpp"

namespace gts_bbox {

struct ClashSearch {
    double margin = 0;
    bool is_solid = false;
    /// For parts of triangles. A depth that exceeds it by less than a hundredth, or by rounding,
    /// may go either way.
    std::optional<double> deeper_than;
};

/// The pairs with at least one of `parts`, in order and with the lower id first.
std::vector<PartPair> clashes(const Scene& scene, std::vector<PartId> parts,
                              const ClashSearch& search, const Execution& execution);

}  // namespace gts_bbox
