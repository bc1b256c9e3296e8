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

    /// Nothing in the rare cases that are left to the candidate list. Unless `needs_box`, the box
    /// is null. `hint` carries a good first guess from one query to the next.
    std::optional<Winner> nearest(GtsPoint* point, const KnownDistance& distance, bool needs_box,
                                  Slot& hint) const;

private:
    explicit ObjectBvh(const FlatTree& tree) : tree_(&tree) {}

    const FlatTree* tree_;
    Bvh bvh_;
    std::vector<Wiring> wirings_;  ///< by id
    ObjectClasses classes_{};
};

}  // namespace gts_bbox
