// Nodes and packets as SIMD values.
#pragma once

#include "bvh/kernels.hpp"
#include "runtime/simd.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <class T, std::size_t N>
Vec3<Lanes<T, N>> load(const T (&xyz)[3][N]) {
    return {Lanes<T, N>::load(xyz[0]), Lanes<T, N>::load(xyz[1]), Lanes<T, N>::load(xyz[2])};
}

template <class T, std::size_t N>
void store(const Vec3<Lanes<T, N>>& value, T (&xyz)[3][N]) {
    for (std::size_t k = 0; k < 3; ++k) value[k].store(xyz[k]);
}

template <Shape shape>
Vec3<Double4> load_corner(const Bvh& bvh, std::size_t packet, std::size_t which) {
    return load(bvh.corners[packet * corner_count(shape) + which].xyz);
}

/// Bit i is set if lane i of the packet is not padding.
inline unsigned used_lanes(const Bvh& bvh, std::size_t packet) {
    static_assert(padding_flag == std::bit_cast<Id>(-0.0F));
    Float4::Mask ids;
    std::memcpy(&ids, &bvh.ids[packet * packet_width], sizeof ids);
    return ~ids.bits() & 0xfU;
}

/// Requests the first cache lines of a node or a packet, without a branch on which it is.
template <Shape shape, std::size_t lines = sizeof(Node) / 64>
void prefetch(const Bvh& bvh, Child child) {
    const std::uintptr_t starts[] = {reinterpret_cast<std::uintptr_t>(bvh.nodes.begin()),
                                     reinterpret_cast<std::uintptr_t>(bvh.corners.begin())};
    static constexpr std::size_t sizes[] = {sizeof(Node),
                                            corner_count(shape) * sizeof(CornerLanes)};
    const std::uintptr_t address =
        starts[child / leaf_flag] + (child & ~leaf_flag) * sizes[child / leaf_flag];
    for (std::size_t line = 0; line < lines; ++line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the array, and is never read
        __builtin_prefetch(reinterpret_cast<const void*>(address + 64 * line));
    }
}

/// Calls `function.template operator()<shape>()`.
template <class Function>
void with_shape(Shape shape, Function function) {
    switch (shape) {
        case Shape::point:
            return function.template operator()<Shape::point>();
        case Shape::segment:
            return function.template operator()<Shape::segment>();
        case Shape::triangle:
            return function.template operator()<Shape::triangle>();
        case Shape::box:
            return function.template operator()<Shape::box>();
    }
}

}  // namespace gts_bbox::GTS_BBOX_ISA
