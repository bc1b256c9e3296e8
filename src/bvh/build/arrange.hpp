// Making a BVH: arrange the primitives into a tree, then fit its bounds to their coordinates.
#pragma once

#include "bvh/bvh.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// Splits the positions [begin, end) in two, and returns where the second part begins. It may
/// reorder the primitives there. Parts are split in turn, the first part first.
using Split = FunctionRef<std::size_t(std::size_t begin, std::size_t end)>;

/// Where a range is cut in half: on a packet boundary.
constexpr std::size_t halfway(std::size_t begin, std::size_t end) {
    return begin + (end - begin + 2 * packet_width - 1) / (2 * packet_width) * packet_width;
}

/// A tree, not yet fitted, over at least one primitive. Its ids are positions in rising order.
/// Ranges that lie too deep for
/// `split` go to `halve`, which must return `halfway`.
Bvh arrange(Shape shape, std::size_t count, Split split, Split halve);

/// Copies the geometry in and computes all bounds. It allocates nothing, and cannot fail.
/// `slot_vertices` lists the corners of each slot; if null, those of id i are the next
/// `corner_count` vertices from i * `corner_count`. `bounds` encloses every vertex in use.
void fit(Bvh& bvh, const Coordinates& vertices, const std::uint32_t* slot_vertices,
         const Box3& bounds);

}  // namespace gts_bbox
