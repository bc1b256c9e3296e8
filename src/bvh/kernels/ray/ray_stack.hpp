// The children that a ray has yet to enter. A step has no branch that depends on the ray.
#pragma once

#include "bvh/kernels/ray/local_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The children of a node that are entered, and where.
struct Entries {
    unsigned lanes;
    Float8 depths;
};

/// A local ray, as the sides of a `RayNode` want it.
class Slabs {
public:
    Slabs() = default;
    explicit Slabs(const LocalRay& local) : from_(local.from), to_(local.to) {
        const Float4 inverse = local.axes.inverse;
        const Float4 passing = local.axes.passing;
        const auto rises = Float4(0) < inverse;
        const Float4 margin = select(rises, Float4(local.margin), Float4(-local.margin));
        inverse.store(inverse_);
        ((Float4(0) - margin - passing) * inverse).store(entry_at_zero_);
        ((margin - passing) * inverse).store(exit_at_zero_);
        octant_ = rises.bits() % node_width;
        for (std::size_t k = 0; k < 3; ++k) exit_sides_[k] = (octant_ >> k & 1) * node_width;
    }

    [[nodiscard]] Entries through(const RayNode& node) const {
        const auto slab = [&](std::size_t k) -> Passage {
            const Float8 rate(inverse_[k]);
            return {multiply_add(Float8::load(node.sides[k] + (exit_sides_[k] ^ node_width)), rate,
                                 Float8(entry_at_zero_[k])),
                    multiply_add(Float8::load(node.sides[k] + exit_sides_[k]), rate,
                                 Float8(exit_at_zero_[k]))};
        };
        const Passage passage =
            both(both(slab(0), slab(1)), both(slab(2), {Float8(from_), Float8(to_)}));
        return {passage.is_open().bits(), passage.entry};
    }

    /// Bit k is set if it rises along axis k.
    [[nodiscard]] unsigned octant() const { return octant_; }
    void end_at(float to) { to_ = to; }

private:
    float inverse_[4];
    float entry_at_zero_[4];  ///< the parameter where a side at 0 is entered, with the margin
    float exit_at_zero_[4];
    std::uint8_t exit_sides_[3];
    std::uint8_t octant_;
    float from_;
    float to_;
};

template <std::size_t capacity>
class RayStack {
public:
    void clear() { size_ = 0; }
    [[nodiscard]] bool has_room() const { return size_ < capacity - 2 * node_width; }

    /// Returns the floor of all that is pushed after it.
    std::size_t push_end() {
        hops_[size_] = hop_to(HopKind::end, 0);
        return ++size_;
    }

    /// From back to front.
    void push(const RayNode& node, const Entries& entries, unsigned octant) {
        const LaneOrder order(entries.lanes, node.flips[octant]);
        const std::size_t size = size_;
        float depths[node_width];
        entries.depths.store(depths);
        order.copy(depths, bounds_ + size);
        order.copy(node.hops, hops_ + size);
        size_ = size + std::popcount(entries.lanes);
    }

    Hop pop() { return hops_[--size_]; }

    /// Drops those above the floor that the ray enters only after `reach`.
    void cull(std::size_t floor, float reach) {
        const std::size_t end = size_;
        std::size_t size = floor;
        std::size_t first = floor;
        do {
            const unsigned lanes = (Float8::load(bounds_ + first) <= Float8(reach)).bits() &
                                   ((1U << std::min(end - first, node_width)) - 1);
            const LaneOrder order(lanes);
            order.copy(bounds_ + first, bounds_ + size);
            order.copy(hops_ + first, hops_ + size);
            size += std::popcount(lanes);
        } while ((first += node_width) < end);
        size_ = size;
    }

private:
    std::size_t size_;
    Hop hops_[capacity];
    float bounds_[capacity]{};  ///< set, since lanes past the end are compared too
};

}  // namespace gts_bbox::GTS_BBOX_ISA
