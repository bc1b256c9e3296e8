// The object behind the index API's handle.
#pragma once

#include "bvh/build/refittable.hpp"
#include "bvh/solid/solid.hpp"
#include "index/input.hpp"

struct GtsBBIndex {
public:
    /// Fails the call if the input is bad. `elements` is null if the corners are consecutive.
    static std::unique_ptr<GtsBBIndex> make(gts_bbox::Shape shape, const GtsBBArray* coordinates,
                                            const GtsBBArray* elements,
                                            const GtsBBOptions* options);

    GtsBBIndex(gts_bbox::Shape shape, const gts_bbox::Input& input,
               const gts_bbox::Execution& execution);

    /// Changes nothing if it fails.
    void refit(const GtsBBArray* coordinates, const GtsBBOptions* options);

    [[nodiscard]] const gts_bbox::Bvh& bvh() const { return tree_.bvh(); }

    /// The BVH, for a query that needs triangles. `name` is the argument to blame otherwise.
    [[nodiscard]] const gts_bbox::Bvh& triangles(const char* name = "index") const;

    /// Made on first use, so that builds and refits do not pay for it.
    [[nodiscard]] const gts_bbox::Solid& solid() const;

    [[nodiscard]] std::size_t bytes() const;

private:
    gts_bbox::RefittableBvh tree_;
    std::size_t row_count_;

    gts_bbox::Once<gts_bbox::Solid> solid_;
    std::shared_ptr<const gts_bbox::Skin> earlier_skin_;  ///< from before the last refit
};
