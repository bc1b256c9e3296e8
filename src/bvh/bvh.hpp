// The wide bounding-volume hierarchy: float bounds that only reject, over double geometry that
// decides.
#pragma once

#include <cstdint>
#include <cstring>

#include "bvh/frame.hpp"
#include "runtime/buffer.hpp"

namespace gts_bbox {

enum class Shape { point, segment, triangle, box };

/// A box has two corners: low and high.
constexpr std::size_t corner_count(Shape shape) {
    return shape == Shape::point ? 1 : shape == Shape::triangle ? 3 : 2;
}

/// A primitive's position in the caller's order.
using Id = std::uint32_t;
/// A primitive's position in the BVH: its packet times `packet_width`, plus its lane.
using Slot = std::uint32_t;
/// A node's index, or `leaf_flag` and a packet's index.
using Child = std::uint32_t;

inline constexpr std::size_t node_width = 8;
inline constexpr std::size_t packet_width = 4;
inline constexpr std::size_t max_primitives = 500'000'000;
inline constexpr Slot no_slot = ~Slot{0};
inline constexpr Child no_child = ~Child{0};  ///< counts as a leaf
inline constexpr Child leaf_flag = Child{1} << 31;
/// Marks the id of a spare lane. It repeats a real primitive, so that its arithmetic is harmless.
inline constexpr Id padding_flag = Id{1} << 31;

inline bool is_leaf(Child child) {
    return (child & leaf_flag) != 0;
}

inline std::size_t packet_of(Child leaf) {
    return leaf & ~leaf_flag;
}

inline Slot slot_of(std::size_t packet, unsigned lane) {
    return static_cast<Slot>(packet * packet_width + lane);
}

/// Splits below this depth halve their range, which bounds the depth of any tree.
inline constexpr std::size_t free_split_depth = 40;
inline constexpr std::size_t max_depth = free_split_depth + 29;
/// A traversal leaves at most `node_width - 1` children behind on each level.
inline constexpr std::size_t stack_capacity = max_depth * (node_width - 1) + node_width;

/// Where a node or a packet hangs: its parent's index times `node_width`, plus its lane there.
using Place = std::uint32_t;
inline constexpr Place no_place = ~Place{0};

/// The bounds of up to eight children, in local coordinates. Spare lanes hold finite numbers.
struct alignas(64) Node {
    float centre[3][node_width];
    float half_size[3][node_width];
    Child children[node_width];
    std::uint32_t used_lanes;  ///< one bit for each child
    Place place;               ///< `no_place` for the root

    // Triangles are also bounded by a disc, whose axis runs through the centre of their box. Seen
    // from afar, a slanted patch is off its box by its size, but off its disc only by its bulge.
    alignas(64) float normal[3][node_width];  ///< of length 1; or 0, which makes the disc a ball
    float offset[node_width];                 ///< from the centre to the disc's middle plane
    float half_thickness[node_width];
    float radius[node_width];
};

/// One corner of each primitive in a packet.
struct alignas(32) CornerLanes {
    double xyz[3][packet_width];
};

/// Points in someone else's memory.
struct Coordinates {
    const std::byte* data = nullptr;
    std::size_t stride = 0;  ///< bytes from row to row
    bool is_float = false;
    bool is_paired = false;  ///< each row holds two points

    Point operator[](std::size_t i) const { return is_float ? read<float>(i) : read<double>(i); }

private:
    template <class T>
    [[nodiscard]] Point read(std::size_t i) const {
        const std::byte* address =
            is_paired ? data + i / 2 * stride + i % 2 * sizeof(Vec3<T>) : data + i * stride;
        const auto component = [&](std::size_t k) -> double {
            T value;
            std::memcpy(&value, address + k * sizeof(T), sizeof(T));  // rows need no alignment
            return value;
        };
        return {component(0), component(1), component(2)};
    }
};

struct Bvh {
    Shape shape = Shape::triangle;
    std::size_t size = 0;  ///< primitives
    Box3 bounds = Box3::empty();
    Frame frame;
    Buffer<Node> nodes;           ///< children before parents; none if `size` is 0
    Buffer<CornerLanes> corners;  ///< `corner_count(shape)` for each packet
    Buffer<Id> ids;               ///< by slot
    Buffer<Place> packet_places;

    [[nodiscard]] Child root() const { return static_cast<Child>(nodes.size() - 1); }
    [[nodiscard]] bool is_padding(std::size_t slot) const {
        return (ids[slot] & padding_flag) != 0;
    }
    [[nodiscard]] std::size_t bytes() const {
        return nodes.bytes() + corners.bytes() + ids.bytes() + packet_places.bytes();
    }

    [[nodiscard]] Point corner(std::size_t slot, std::size_t which) const {
        const auto& xyz = corners[slot / packet_width * corner_count(shape) + which].xyz;
        const std::size_t lane = slot % packet_width;
        return {xyz[0][lane], xyz[1][lane], xyz[2][lane]};
    }

    /// A point or a segment comes back as the degenerate triangle that covers it.
    [[nodiscard]] Triangle triangle(std::size_t slot) const {
        const std::size_t last = corner_count(shape) - 1;
        return {corner(slot, 0), corner(slot, last == 0 ? 0 : 1), corner(slot, last)};
    }

    [[nodiscard]] Box3 box(std::size_t slot) const { return bounds_of(triangle(slot)); }
};

}  // namespace gts_bbox
