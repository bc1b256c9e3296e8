// A tree in a pose. Every answer is that of its moved vertices, bit for bit: the inverse of the
// pose only finds candidates, with room for its rounding.
#pragma once

#include <optional>

#include "bvh/query/nearest.hpp"

namespace gts_bbox {

/// A primitive where it lies. A point or a segment is the degenerate triangle that covers it.
struct Primitive {
    Shape shape;
    Triangle corners;
};

/// A null pose leaves it where it is, and a box cannot have any other.
inline Primitive primitive_at(const Bvh& bvh, Slot slot, const Pose* pose) {
    return {bvh.shape, pose == nullptr ? bvh.triangle(slot) : pose->move(bvh.triangle(slot))};
}

class Posed {
public:
    Posed() = default;
    /// The tree must outlive this. A null pose leaves it where it is.
    explicit Posed(const Bvh& tree, const Pose* where = nullptr) : bvh_(&tree) {
        if (where != nullptr) pose_ = *where;
    }
    /// Another tree in the same pose.
    [[nodiscard]] Posed with_tree(const Bvh& tree) const { return Posed(tree, pose()); }

    [[nodiscard]] const Bvh& bvh() const { return *bvh_; }
    [[nodiscard]] const Pose* pose() const { return pose_ ? &*pose_ : nullptr; }
    [[nodiscard]] bool empty() const { return bvh_->size == 0; }

    [[nodiscard]] Primitive operator[](Slot slot) const {
        return primitive_at(*bvh_, slot, pose());
    }
    [[nodiscard]] Triangle triangle(Slot slot) const {
        return pose_ ? pose_->move(bvh_->triangle(slot)) : bvh_->triangle(slot);
    }
    [[nodiscard]] Point move(const Point& p) const { return pose_ ? pose_->move(p) : p; }
    [[nodiscard]] Box3 bounds() const {
        return pose_ && !empty() ? pose_->move(bvh_->bounds) : bvh_->bounds;
    }
    /// No length in the tree grows by more.
    [[nodiscard]] double stretch() const { return pose_ ? pose_->stretch() : 1; }
    /// The largest number that moving a vertex can come across.
    [[nodiscard]] double magnitude() const {
        const double own = empty() ? 0 : gts_bbox::magnitude(bvh_->bounds);
        return pose_ ? 3 * pose_->largest_entry() * own + max_norm(pose_->shift) : own;
    }

    /// It needs a pose. The first call works it out, and must come before threads share this.
    const Inverse& inverse() const { return inverse_ ? *inverse_ : inverse_.emplace(*pose_); }
    /// How far rounding may put a point of that magnitude off, on its way back.
    [[nodiscard]] double slack_for(double size) const {
        return slack_rate() * (size + magnitude()) + derived::least_length;
    }
    /// It needs a pose, and must stay where it is while the result lives.
    [[nodiscard]] Instance instance(const RayTree* tree) const;

    /// The first match that comes before `limit`, or else `limit`.
    [[nodiscard]] Match closest(const Point& p, Match limit = Match::none()) const;
    /// It is not empty.
    [[nodiscard]] Foot nearest_point(const Point& p) const {
        return foot_on(bvh_->shape, triangle(closest(p).slot), p);
    }
    /// Visits at least each primitive that meets the box.
    void visit_overlapping(const Box3& box, Kernels::OverlapVisitor visit) const {
        if (pose_) return visit_moved_boxes(box, visit);
        kernels().visit_overlapping(*bvh_, box, OverlapTest::exact, visit);
    }
    /// The least t at which the ray hits a triangle, or infinity.
    [[nodiscard]] double first_hit(const Ray& ray) const;
    /// For one ray of the batch, which need not go beyond `t_max`.
    void visit_first_hits(const RayBatch& batch, std::size_t row, double t_max,
                          Kernels::RayVisitor visit) const;

private:
    [[nodiscard]] double slack_rate() const {
        return derived::way_back_error * square(inverse().condition) * inverse().stretch;
    }
    void visit_moved_boxes(const Box3& box, Kernels::OverlapVisitor visit) const;
    /// A lower bound on the distance to what hangs there.
    [[nodiscard]] double gap_to(const Point& p, Place place, const Pose& normals) const;

    const Bvh* bvh_ = nullptr;
    std::optional<Pose> pose_;
    mutable std::optional<Inverse> inverse_;
};

}  // namespace gts_bbox
