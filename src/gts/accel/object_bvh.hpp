// gts_bb_tree_point_distance with one of libgts's own distance functions, on a wide BVH of the
// objects. Our kernel finds the few leaves that can win, and libgts's function decides among them.
// docs/numerics.md gives the argument.
#pragma once

#include "gts/accel/flat_tree.hpp"
#include "gts/accel/stack_object.hpp"
#include "gts/compat/libgts.hpp"

namespace gts_bbox {

class ObjectBvh {
public:
    /// Takes each leaf's `bounded` as a triangle or a segment. Nothing unless every leaf is exactly
    /// the box of its object. The tree must outlive the result.
    static std::optional<ObjectBvh> of(const FlatTree& tree, Shape shape);

    /// For distances alone, as any tree of the objects' boxes would give them.
    static std::optional<ObjectBvh> of(std::span<const gpointer> objects, Shape shape);

    [[nodiscard]] const Box3& bounds() const { return bvh_.bounds; }

    /// From so far, a search needs doubles. Without a hint, the live walk can then be sooner.
    [[nodiscard]] bool is_far(const Point& p) const {
        return !is_in_range(p) || max_norm(bvh_.frame.to_local(p)) >= Frame::farthest_for_floats;
    }

    /// Nothing in the rare cases that are left to the candidate list. Unless `needs_box`, which
    /// takes a tree, the box is null. `hint` carries a good first guess from one query to the next.
    std::optional<Winner> nearest(GtsPoint* point, const KnownDistance& distance, bool needs_box,
                                  Slot& hint) const;

private:
    /// Copies out the objects' corners, and returns whether all are fit for a BVH.
    bool read(std::span<const gpointer> objects, Shape shape, Buffer<Point>& corners,
              FunctionRef<bool(std::size_t id, const Box3& box)> is_box_right);

    const FlatTree* tree_ = nullptr;
    Bvh bvh_;
    std::vector<Wiring> wirings_;  ///< by id
    ObjectClasses classes_{};
};

}  // namespace gts_bbox
