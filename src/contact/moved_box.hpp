#pragma once

#include "contact/scales.hpp"
#include "geometry/plane.hpp"

namespace gts_bbox {

/// A tree's own box, in its pose.
struct MovedBox {
    std::array<Point, 8> corners;
    std::array<Point, 3> normals = Pose::identity().rows;

    explicit MovedBox(const Posed& tree) : corners(corners_of(tree.bvh().bounds)) {
        for (Point& corner : corners) corner = tree.move(corner);
        if (tree.pose() == nullptr) return;
        const Pose cofactors = tree.pose()->normalised().cofactors();
        for (Point& normal : normals) normal = unit_vector(cofactors.turn(normal));
    }

    [[nodiscard]] Plane side_toward(const Point& normal) const {
        return {std::ranges::max(corners, {},
                                 [&](const Point& p) { return dot(normal, p - corners[0]); }),
                normal};
    }
};

/// How far their own boxes overlap, which the depth cannot exceed.
inline double depth_of_boxes(const Posed& first, const Posed& second) {
    if (first.empty() || second.empty()) return 0;
    const std::array boxes{MovedBox(first), MovedBox(second)};
    double least = no_limit;
    for (const MovedBox& box : boxes) {
        for (const Point& normal : box.normals) {
            std::array spans{Box<1>::empty(), Box<1>::empty()};
            for (std::size_t i = 0; i < 16; ++i)
                spans[i / 8].widen(
                    std::array{dot(normal, boxes[i / 8].corners[i % 8] - box.corners[0])});
            if (normal != Point{})
                least = min(least, min(spans[0].high[0] - spans[1].low[0],
                                       spans[1].high[0] - spans[0].low[0]));
        }
    }
    return max(least + 4 * slack_between(first, second), 0.0);
}

}  // namespace gts_bbox
