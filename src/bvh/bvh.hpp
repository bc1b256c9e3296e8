// The wide bounding-volume hierarchy: float bounds that only reject, over double geometry that
// decides.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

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

/// How a node is searched. Its float bounds are right in every case, but only help in the first.
enum class NodeKind : std::uint8_t {
    plain,
    small,     ///< floats are too coarse for its children, so it has precise bounds
    slender,   ///< so has this one, whose children's boxes overlap while their contents do not
    repeated,  ///< all primitives under it are the same, and their ids rise with their slots
};

/// The bounds of up to eight children, in local coordinates. Spare lanes hold finite numbers.
struct alignas(64) Node {
    float centre[3][node_width];
    float half_size[3][node_width];
    Child children[node_width];
    std::uint8_t used_lanes;  ///< one bit for each child
    std::uint8_t leaf_count;
    NodeKind kind;
    std::uint8_t has_small_children;  ///< too small for floats
    Place place;                      ///< `no_place` for the root
    std::uint32_t first_packet;       ///< the packets under a node are consecutive
    std::uint32_t end_packet;
    std::uint32_t precise;   ///< where its precise bounds are, if it has them
    float crowding;          ///< the children's surface area over the node's own
    std::uint32_t spare[2];  ///< 0, so that a saved index has no undefined bytes

    // Triangles are also bounded by a disc, whose axis runs through the centre of their box. Seen
    // from afar, a slanted patch is off its box by its size, but off its disc only by its bulge.
    alignas(64) float normal[3][node_width];  ///< of length 1; or 0, which makes the disc a ball
    float offset[node_width];                 ///< from the centre to the disc's middle plane
    float half_thickness[node_width];
    float radius[node_width];

    [[nodiscard]] unsigned child_count() const { return std::popcount(used_lanes); }
    [[nodiscard]] bool has_precise_bounds() const {
        return kind == NodeKind::small || kind == NodeKind::slender;
    }
};

/// The boxes of a node's children again, in doubles and in the caller's coordinates.
struct alignas(64) PreciseBoxes {
    double centre[3][node_width];
    double half_size[3][node_width];
};

/// Boxes that are turned to fit. Their axes are `along`, `normal` x `along` and `normal`.
struct alignas(64) OrientedBoxes {
    double along[3][node_width];
    double normal[3][node_width];
    double offset[3][node_width];  ///< on each axis, from the centre of the precise box
    double half_size[3][node_width];
};

constexpr bool has_oriented_boxes(Shape shape) {
    return shape == Shape::segment || shape == Shape::triangle;
}

/// One corner of each primitive in a packet.
struct alignas(32) CornerLanes {
    double xyz[3][packet_width];
};

template <class T>
T read_unaligned(const std::byte* values, std::size_t i = 0) {
    T value;
    std::memcpy(&value, values + i * sizeof(T), sizeof(T));
    return value;
}

/// Points in someone else's memory.
struct Coordinates {
    const std::byte* data = nullptr;
    std::size_t stride = 0;  ///< bytes from row to row
    bool is_float = false;
    bool is_paired = false;  ///< each row holds two points

    static Coordinates of(const Point* points) {
        return {reinterpret_cast<const std::byte*>(points), sizeof(Point)};
    }

    Point operator[](std::size_t i) const { return is_float ? read<float>(i) : read<double>(i); }

    template <class T>
    [[nodiscard]] Point read(std::size_t i) const {
        const auto pairs = static_cast<std::size_t>(is_paired);
        const std::byte* address = data + (i >> pairs) * stride + (i & pairs) * sizeof(Vec3<T>);
        return {read_unaligned<T>(address, 0), read_unaligned<T>(address, 1),
                read_unaligned<T>(address, 2)};
    }
};

/// Primitives in someone else's memory.
struct Primitives {
    Shape shape;
    std::size_t count;
    Coordinates vertices;
    const std::uint32_t* indices = nullptr;  ///< the corners of each; if null, they are consecutive

    [[nodiscard]] Point corner(std::size_t id, std::size_t which) const {
        const std::size_t i = id * corner_count(shape) + which;
        return vertices[indices == nullptr ? i : indices[i]];
    }
};

/// A range of slots, without those that are padding. It is its own iterator.
class Slots {
public:
    Slots(const Id* ids, Slot first, Slot end) : ids_(ids), slot_(first), end_(end) {}

    [[nodiscard]] Slots begin() const { return *this; }
    [[nodiscard]] Slot end() const { return end_; }
    Slot operator*() const { return slot_; }
    bool operator==(Slot slot) const { return slot_ == slot; }
    /// The first lane of a packet is never padding.
    void operator++() {
        while (++slot_ != end_ && (ids_[slot_] & padding_flag) != 0) continue;
    }

private:
    const Id* ids_;
    Slot slot_;
    Slot end_;
};

struct Bvh {
    Shape shape = Shape::triangle;
    std::size_t size = 0;   ///< primitives
    std::size_t depth = 0;  ///< the most nodes on a path from the root
    Box3 bounds = Box3::empty();
    Frame frame;
    Buffer<Node> nodes;           ///< children before parents; none if `size` is 0
    Buffer<CornerLanes> corners;  ///< `corner_count(shape)` for each packet
    Buffer<Id> ids;               ///< by slot
    Buffer<Place> packet_places;
    Buffer<PreciseBoxes> precise_boxes;
    Buffer<OrientedBoxes> oriented_boxes;  ///< as many, if the shape has them
    bool is_plain = true;                  ///< whether all nodes are
    /// The product of the crowding of the nodes above a packet, on average. The cost of a query
    /// grows with it, whatever the scale of the part that is searched.
    double crowding = 1;

    [[nodiscard]] Child root() const { return static_cast<Child>(nodes.size() - 1); }
    [[nodiscard]] bool is_padding(std::size_t slot) const {
        return (ids[slot] & padding_flag) != 0;
    }
    [[nodiscard]] std::size_t bytes() const {
        return nodes.bytes() + corners.bytes() + ids.bytes() + packet_places.bytes() +
               precise_boxes.bytes() + oriented_boxes.bytes();
    }

    struct Packets {
        std::size_t first;
        std::size_t end;
    };

    [[nodiscard]] Packets packets_under(Child child) const {
        if (is_leaf(child)) return {packet_of(child), packet_of(child) + 1};
        return {nodes[child].first_packet, nodes[child].end_packet};
    }

    [[nodiscard]] Slots slots() const { return {ids.begin(), 0, static_cast<Slot>(ids.size())}; }
    [[nodiscard]] std::vector<Slot> slots_by_id() const {
        std::vector<Slot> by_id(size);
        for (const Slot slot : slots()) by_id[ids[slot]] = slot;
        return by_id;
    }
    [[nodiscard]] Slots slots_under(Child child) const {
        const auto [first, end] = packets_under(child);
        return {ids.begin(), slot_of(first, 0), slot_of(end, 0)};
    }

    /// `no_place` is where the root hangs.
    [[nodiscard]] Child child_at(Place place) const {
        return place == no_place ? root() : nodes[place / node_width].children[place % node_width];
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
