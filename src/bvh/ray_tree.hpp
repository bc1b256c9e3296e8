// A tree's nodes once more, in the form that takes a ray the fewest instructions.
#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// Where a ray goes next: an index times four, plus its `HopKind`.
using Hop = std::uint32_t;

enum class HopKind : std::uint32_t {
    node,
    packet,
    special,  ///< a node that floats do not serve
    end,      ///< of the tree
};

constexpr Hop hop_to(HopKind kind, std::size_t index) {
    return static_cast<Hop>(4 * index) | static_cast<Hop>(kind);
}

constexpr HopKind kind_of(Hop hop) {
    return HopKind{hop % 4};
}

constexpr std::uint32_t index_of(Hop hop) {
    return hop / 4;
}

/// Each bit of a child's lane tells on which side of a halving it lies. Flipping the bits whose
/// axes a ray rises along puts the lanes in order from back to front, as in Ylitie, Karras and
/// Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017).
struct alignas(64) RayNode {
    float sides[3]
               [2 * node_width];  ///< the low ones, and the high ones. A spare lane is inside out.
    Hop hops[node_width];
    std::uint8_t flips[8];      ///< by the octant of a direction
    std::uint8_t packet_lanes;  ///< one bit for each child that is a packet
};

struct RayTree {
    RayTree() = default;
    explicit RayTree(const Bvh& bvh);

    [[nodiscard]] std::size_t bytes() const { return nodes.bytes(); }

    Buffer<RayNode> nodes;  ///< in the tree's order
    Hop root = hop_to(HopKind::end, 0);
};

}  // namespace gts_bbox
