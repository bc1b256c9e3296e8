#pragma once

#include "bvh/kernels.hpp"

namespace gts_bbox {

/// The winding number of any triangles, from near ones exactly and from far ones by their moments.
/// It has a tree of its own, so its rounding depends on nothing but the triangles and their order.
class FarField {
public:
    explicit FarField(std::span<const Triangle> triangles);

    /// Subtrees are summarised from `remoteness` times their radius away.
    [[nodiscard]] double at(const Point& p, float remoteness) const;
    [[nodiscard]] std::size_t bytes() const { return bvh_.bytes() + moments_.bytes(); }

private:
    Bvh bvh_;
    Buffer<Moments> moments_;
};

}  // namespace gts_bbox
