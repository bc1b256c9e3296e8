// The object behind the index API's handle.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "bvh/query/solid.hpp"
#include "index/arguments.hpp"

struct GtsBBIndex {
public:
    /// Fails the call if the input is bad. `elements` is null if the corners are consecutive.
    GtsBBIndex(gts_bbox::Shape shape, const GtsBBArray* coordinates, const GtsBBArray* elements);

    /// Changes nothing if it fails.
    void refit(const GtsBBArray* coordinates);

    [[nodiscard]] const gts_bbox::Bvh& bvh() const { return bvh_; }

    /// The BVH, for a query that needs triangles. `name` is the argument to blame otherwise.
    [[nodiscard]] const gts_bbox::Bvh& triangles(const char* name = "index") const;

    /// Made on first use, so that builds and refits do not pay for it.
    [[nodiscard]] const gts_bbox::Solid& solid() const;

    [[nodiscard]] std::size_t bytes() const;

private:
    [[nodiscard]] gts_bbox::Box3 bounds_in_use(const gts_bbox::PointRows& rows) const;

    gts_bbox::Bvh bvh_;
    std::size_t row_count_ = 0;
    gts_bbox::Buffer<std::uint32_t> slot_vertices_;  ///< empty if the corners are consecutive
    std::vector<bool> is_used_;                      ///< by vertex; empty if all are

    mutable std::mutex solid_mutex_;
    mutable std::optional<gts_bbox::Solid> solid_;
    mutable std::atomic<bool> has_solid_ = false;
};
