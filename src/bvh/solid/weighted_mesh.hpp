#pragma once

#include "bvh/connectivity.hpp"
#include "bvh/kernels.hpp"

namespace gts_bbox {

/// The triangles of a BVH, each counting some number of times, and with their cracks closed.
struct WeightedMesh {
    const Bvh& bvh;
    /// By slot; null if all are 1. Of copies, only the first counts.
    const std::int8_t* weights = nullptr;
    const Face* faces = nullptr;  ///< by slot, if there are cracks
    double widest_crack = 0;

    [[nodiscard]] int weight(Slot slot) const { return weights == nullptr ? 1 : weights[slot]; }

    [[nodiscard]] Triangle triangle(Slot slot) const {
        if (widest_crack == 0) return bvh.triangle(slot);
        const Face& face = faces[slot];
        return {position_of(bvh, face[0]), position_of(bvh, face[1]), position_of(bvh, face[2])};
    }

    /// Calls `visit(slot)`, while it returns true, on each triangle that may meet `box`, with the
    /// cracks open or closed.
    template <class Visit>
    void visit_near(const Box3& box, Visit visit) const {
        const Point room = 2 * Point{widest_crack, widest_crack, widest_crack};
        const Next next = weights == nullptr ? Next::go_on : Next::skip_copies;
        kernels().visit_overlapping(bvh, {box.low - room, box.high + room}, OverlapTest::exact,
                                    [&](Slot slot) { return visit(slot) ? next : Next::stop; });
    }
};

}  // namespace gts_bbox
