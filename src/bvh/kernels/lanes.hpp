// Nodes and packets as SIMD values.
#pragma once

#include "bvh/kernels/entries.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <class T, std::size_t N>
Vec3<Lanes<T, N>> load(const T (&xyz)[3][N]) {
    return {Lanes<T, N>::load(xyz[0]), Lanes<T, N>::load(xyz[1]), Lanes<T, N>::load(xyz[2])};
}

/// Only for tests that reject, since the rounding depends on the CPU.
template <class T>
T fused_dot(const Vec3<T>& a, const Vec3<T>& b) {
    return multiply_add(a[2], b[2], multiply_add(a[1], b[1], a[0] * b[0]));
}

template <class T>
T fused_norm2(const Vec3<T>& a) {
    return fused_dot(a, a);
}

template <Shape shape>
Vec3<Double4> load_corner(const Bvh& bvh, std::size_t packet, std::size_t which) {
    return load(bvh.corners[packet * corner_count(shape) + which].xyz);
}

/// Bit i is set if lane i of the packet is not padding.
inline unsigned used_lanes(const Bvh& bvh, std::size_t packet) {
    static_assert(padding_flag == Id{1} << 31);
    const auto* ids = reinterpret_cast<const std::int32_t*>(&bvh.ids[packet * packet_width]);
    return ~Int4::load(ids).negative_bits() & 0xfU;
}

/// Bit i is set if child i is a node.
inline unsigned inner_lanes(const Node& node) {
    const auto* children = reinterpret_cast<const std::int32_t*>(node.children);
    return ~Int8::load(children).negative_bits() & node.used_lanes;
}

/// The address may lie past its array, since it is never read.
template <std::size_t lines>
void prefetch_lines(std::uintptr_t address) {
    for (std::size_t line = 0; line < lines; ++line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch(reinterpret_cast<const void*>(address + 64 * line));
    }
}

/// Requests the first cache lines of a node or a packet, without a branch on which it is.
template <Shape shape, std::size_t lines>
void prefetch(const Bvh& bvh, Child child) {
    const std::uintptr_t starts[] = {reinterpret_cast<std::uintptr_t>(bvh.nodes.begin()),
                                     reinterpret_cast<std::uintptr_t>(bvh.corners.begin())};
    static constexpr std::size_t sizes[] = {sizeof(Node),
                                            corner_count(shape) * sizeof(CornerLanes)};
    prefetch_lines<lines>(starts[child / leaf_flag] +
                          (child & ~leaf_flag) * sizes[child / leaf_flag]);
}

/// The same for a search in doubles. Precise boxes are stored in the reverse order of their nodes,
/// and most nodes below one that has them have them too, so a child's can be found without it.
template <Shape shape>
void prefetch_precisely(const Bvh& bvh, const Node& parent, Child child) {
    if (is_leaf(child) || !parent.has_precise_bounds()) return prefetch<shape, 5>(bvh, child);
    __builtin_prefetch(&bvh.nodes[child].kind);
    const std::size_t likely = parent.precise + (&parent - &bvh.nodes[child]);
    prefetch_lines<sizeof(PreciseBoxes) / 64>(
        reinterpret_cast<std::uintptr_t>(bvh.precise_boxes.begin()) +
        likely * sizeof(PreciseBoxes));
}

/// 1 or 0, by arithmetic that the compiler will not turn into a branch.
inline unsigned is_any(unsigned lanes) {
    return (lanes + 0xff) >> node_width;
}

/// The lane of the least value among `lanes`, which is not 0.
template <class T>
unsigned least_lane(const T (&values)[node_width], unsigned lanes) {
    unsigned least = pop_lowest(lanes);
    while (lanes != 0) {
        const unsigned lane = pop_lowest(lanes);
        least = values[lane] < values[least] ? lane : least;
    }
    return least;
}

/// Counts a traversal's steps, and hands them to `spend` in lots.
class Steps {
public:
    void at_node() { ++count_; }

    void at_packet() { add(1); }
    void add(std::size_t steps) {
        count_ += steps;
        if (count_ > 4096) [[unlikely]] {
            finish();
        }
    }

    [[nodiscard]] std::size_t unspent() const { return count_; }
    void finish() { spend(std::exchange(count_, 0)); }

private:
    std::size_t count_ = 0;
};

/// Calls `visit(slot)` on the copies under a repeated node, by rising id, while it returns true.
template <class Visit>
void for_each_copy(const Bvh& bvh, const Node& node, Visit visit) {
    const Slot first = slot_of(node.first_packet, 0);
    for (Slot slot = first; slot < slot_of(node.end_packet, 0); ++slot) {
        spend_in_turn(slot - first);
        if (!bvh.is_padding(slot) && !visit(slot)) return;
    }
}

/// Calls `function.template operator()<shape>()`.
template <class Function>
auto with_shape(Shape shape, Function function) {
    if (shape == Shape::triangle) return function.template operator()<Shape::triangle>();
    if (shape == Shape::point) return function.template operator()<Shape::point>();
    if (shape == Shape::segment) return function.template operator()<Shape::segment>();
    return function.template operator()<Shape::box>();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
