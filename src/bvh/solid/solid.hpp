// The volume that a BVH of triangles stands for, worked out from the mesh as an exporter left it.
#pragma once

#include <memory>

#include "bvh/solid/nesting.hpp"
#include "bvh/solid/skin.hpp"
#include "bvh/solid/winding_field.hpp"

namespace gts_bbox {

class Solid {
public:
    /// The BVH must outlive this, and keep its coordinates. The skin is that of this BVH.
    Solid(const Bvh& bvh, std::shared_ptr<const Skin> skin);

    [[nodiscard]] const std::shared_ptr<const Skin>& skin() const { return skin_; }
    [[nodiscard]] const Nesting& nesting() const { return nesting_; }

    /// Of the triangles as they are.
    [[nodiscard]] const WindingField& given() const { return given_; }
    /// Of the triangles as they were meant.
    [[nodiscard]] const WindingField& repaired() const { return repaired_; }

    [[nodiscard]] Side side_of(const Point& p) const { return repaired_.side_of(p); }

    /// At least one for each connected part.
    [[nodiscard]] std::span<const Slot> face_of_each_part() const { return face_of_each_part_; }

    [[nodiscard]] std::size_t bytes() const {
        return skin_->bytes() + weights_.size() + given_.bytes() + repaired_.bytes();
    }

private:
    [[nodiscard]] WeightedMesh mesh_with(const Bvh& bvh,
                                         const std::vector<std::int8_t>& weights) const {
        return {bvh, weights.data(), skin_->faces.begin(), skin_->widest_crack(bvh)};
    }

    std::shared_ptr<const Skin> skin_;
    Nesting nesting_;
    std::vector<std::int8_t> weights_;
    WindingField given_;
    WindingField repaired_;
    std::vector<Slot> face_of_each_part_;
};

}  // namespace gts_bbox
