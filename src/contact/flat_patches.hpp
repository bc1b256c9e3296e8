// The flat regions of a mesh. What lies over one is near the mesh, however that region is cut up.
#pragma once

#include <vector>

#include "bvh/connectivity.hpp"
#include "geometry/plane.hpp"

namespace gts_bbox {

class FlatPatches {
public:
    /// Bounds will be up to about `slack` too high. The BVH holds triangles, and must outlive this.
    FlatPatches(const Bvh& bvh, double slack);

    /// A bound on the distance from any point of `piece` to the mesh, if it lies over the patch of
    /// the triangle in `slot`, with its centroid over that triangle. Otherwise, infinity.
    [[nodiscard]] double greatest_distance(const Triangle& piece, Slot slot) const;

private:
    struct Flat : Plane {
        std::size_t axis;  ///< the one nearest to the normal

        [[nodiscard]] Point shadow_of(Point p) const {
            p[axis] = 0;
            return p;
        }
    };

    static constexpr std::uint32_t none = ~std::uint32_t{0};

    void grow_patch(Slot seed, const Flat& plane, std::span<const HalfEdge> twins);

    const Bvh& bvh_;
    double thickness_;
    std::vector<Flat> planes_;            ///< by patch
    std::vector<std::uint32_t> patches_;  ///< by slot
    std::vector<Point> rim_ends_;
    std::vector<std::uint32_t> rim_patches_;
    Bvh rims_;  ///< the edges at which the patches' shadows may end
};

}  // namespace gts_bbox
