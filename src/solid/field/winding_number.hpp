#pragma once

#include "solid/field/layer.hpp"

namespace gts_bbox {

/// The generalised winding number of the triangles as they are given, without any repair.
class WindingNumber {
public:
    /// The BVH must outlive this, and keep its coordinates.
    explicit WindingNumber(const Bvh& bvh);

    [[nodiscard]] double at(const Point& p) const;
    [[nodiscard]] std::size_t bytes() const;

private:
    const Bvh& bvh_;
    Rims rims_;  ///< empty if there is no boundary, or a long one
    bool is_boundary_short_;
    Once<FarField> far_field_;
};

}  // namespace gts_bbox
