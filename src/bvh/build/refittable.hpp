#pragma once

#include "bvh/bvh.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// A BVH that remembers where its corners came from, and so can follow them.
class RefittableBvh {
public:
    struct Arrays {
        Bvh bvh;
        std::size_t row_count = 0;            ///< vertices, points or boxes
        Buffer<std::uint32_t> slot_vertices;  ///< empty if the corners are consecutive
        Buffer<std::uint32_t> unused_rows;    ///< in rising order
        Buffer<Point> unused_vertices;
        double best_crowding = 1;  ///< since the last build
    };

    /// `bounds` is the box of all rows.
    RefittableBvh(const Primitives& primitives, std::size_t row_count, const Box3& bounds,
                  const Execution& execution);
    explicit RefittableBvh(Arrays arrays) : own_(std::move(arrays)) {}

    /// For primitives whose corners are consecutive, and will not move.
    static Bvh over(Shape shape, std::span<const Point> corners, const Execution& execution);
    /// On one thread.
    static Bvh over(std::span<const Triangle> triangles) {
        return over(Shape::triangle,
                    {reinterpret_cast<const Point*>(triangles.data()), 3 * triangles.size()},
                    {1, {}});
    }

    [[nodiscard]] const Bvh& bvh() const { return own_.bvh; }
    [[nodiscard]] const Arrays& arrays() const { return own_; }
    [[nodiscard]] std::size_t row_count() const { return own_.row_count; }
    [[nodiscard]] std::size_t bytes() const {
        return own_.bvh.bytes() + own_.slot_vertices.bytes() + own_.unused_rows.bytes() +
               own_.unused_vertices.bytes();
    }

    /// Those of all rows, where they are now.
    void copy_coordinates(double* coordinates) const;
    /// The corners of each primitive; none if they are consecutive.
    [[nodiscard]] Buffer<std::uint32_t> indices() const;

    /// Copies the arrays that are views, so that they can change.
    void own_arrays();
    /// Makes the tree right for the new coordinates. It allocates nothing, and cannot be stopped.
    void move_to(const Coordinates& vertices, const Box3& bounds, const Execution& execution);
    /// Follows `move_to`, and makes the tree fast again, by building it anew if it has gone bad. If
    /// it throws, the tree is still right. Returns whether the primitives have new slots.
    bool restore_speed(const Coordinates& vertices, const Execution& execution);

private:
    /// Also notes where the unused ones are.
    Box3 bounds_in_use(const Coordinates& vertices, const Box3& of_all);
    void build(const Primitives& primitives, const Box3& bounds, const Execution& execution);

    Arrays own_;
};

}  // namespace gts_bbox
