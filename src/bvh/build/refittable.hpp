#pragma once

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// A BVH that remembers where its corners came from, and so can follow them.
class RefittableBvh {
public:
    /// `vertex_count` matters only if there are indices. `bounds` is the box of all vertices.
    RefittableBvh(const Primitives& primitives, std::size_t vertex_count, const Box3& bounds,
                  const Execution& execution);

    /// For primitives whose corners are consecutive, and will not move.
    static Bvh over(Shape shape, std::span<const Point> corners, const Execution& execution);

    [[nodiscard]] const Bvh& bvh() const { return bvh_; }
    [[nodiscard]] std::size_t bytes() const {
        return bvh_.bytes() + slot_vertices_.bytes() + is_used_.capacity() / 8;
    }

    /// Makes the tree right for the new coordinates. It allocates nothing, and cannot be stopped.
    void move_to(const Coordinates& vertices, const Box3& bounds, const Execution& execution);

    /// Follows `move_to`, and makes the tree fast again, by building it anew if it has gone bad. If
    /// it throws, the tree is still right. Returns whether the primitives have new slots.
    bool restore_speed(const Coordinates& vertices, const Execution& execution);

private:
    [[nodiscard]] Box3 bounds_in_use(const Coordinates& vertices, const Box3& of_all) const;
    void build(const Primitives& primitives, const Box3& bounds, const Execution& execution);

    Bvh bvh_;
    Buffer<std::uint32_t> slot_vertices_;  ///< empty if the corners are consecutive
    std::vector<bool> is_used_;            ///< by vertex; empty if all are
    double best_crowding_ = 1;             ///< since the last build
};

}  // namespace gts_bbox
