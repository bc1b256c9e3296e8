// The volume that a BVH of triangles encloses.
#pragma once

#include "bvh/kernels.hpp"

namespace gts_bbox {

class Solid {
public:
    /// Takes linear time. The BVH must outlive this, and keep its coordinates.
    explicit Solid(const Bvh& bvh);

    /// Whether every edge is used an even number of times, with corners matched by coordinates.
    [[nodiscard]] bool is_closed() const { return closure_ != Closure::open; }

    enum class Side { outside, surface, inside };

    /// Exact for a closed mesh. `surface` is exact for any.
    [[nodiscard]] Side side_of(const Point& p) const;

    [[nodiscard]] double winding_number(const Point& p) const;

    [[nodiscard]] std::size_t bytes() const { return moments_.bytes(); }

private:
    enum class Closure { open, unoriented, oriented };

    struct Crossings {
        int sum = 0;
        bool starts_on_surface = false;
    };

    static Closure closure_of(const Bvh& bvh);
    [[nodiscard]] Crossings crossings(const Point& p) const;
    [[nodiscard]] double approximate_winding(const Point& p, float remoteness) const;

    const Bvh& bvh_;
    Closure closure_;
    Buffer<Moments> moments_;
};

}  // namespace gts_bbox
