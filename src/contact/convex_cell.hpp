// A convex piece of space, with the pieces of two surfaces that pass through it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/box.hpp"
#include "geometry/polygon.hpp"

namespace gts_bbox {

class ConvexCell {
public:
    /// A convex polygon in the cell.
    struct Shard {
        Point normal;
        std::uint32_t first;
        std::uint32_t size;
        std::uint32_t surface;  ///< 0 or 1
    };

    /// The cell is their hull.
    std::vector<Point> corners;
    std::vector<Shard> shards;

    [[nodiscard]] std::span<const Point> corners_of(const Shard& shard) const {
        return {&shard_corners_[shard.first], shard.size};
    }
    void add(const Triangle& triangle, std::uint32_t surface);

    /// The part behind the plane, and the part before it. What is within `slack` of it counts as in
    /// it: such a shard goes to neither, and such a part has no corners.
    [[nodiscard]] std::array<ConvexCell, 2> split(const Plane& plane, double slack) const;

private:
    void split_corners(const Plane& plane, double slack, std::array<ConvexCell, 2>& parts) const;

    std::vector<Point> shard_corners_;
};

}  // namespace gts_bbox
