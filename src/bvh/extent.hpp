// The bounds of a subtree in plain doubles, for searches that are not kernels. They round alike on
// every CPU.
#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// Of what hangs under a node at that place, in the caller's coordinates.
Box3 box_at(const Bvh& bvh, Place place);

/// A box, and a second one that is turned to fit.
class Extent {
public:
    /// Of what hangs at that place.
    Extent(const Bvh& bvh, Place place);

    Point centre;
    Point half_size;
    /// Of the turned box: its long way, across that, and its thin way. They are of length 1.
    std::array<Point, 3> axes;

    /// The greatest dot(x - centre, direction) of its points x.
    [[nodiscard]] double reach(const Point& direction) const {
        const Point turned{dot(direction, axes[0]), dot(direction, axes[1]),
                           dot(direction, axes[2])};
        return min(dot(abs(direction), half_size),
                   dot(turned, offset_) + dot(abs(turned), turned_half_size_));
    }

    /// Its size, without the length of a slender one.
    [[nodiscard]] double girth() const;

private:
    Point offset_{};
    Point turned_half_size_;
};

}  // namespace gts_bbox
