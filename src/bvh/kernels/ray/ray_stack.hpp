// The children that a ray has yet to enter. No operation on it has a branch that depends on the
// ray.
#pragma once

#include "bvh/kernels/ray/local_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The children of a node that a ray passes through.
struct OpenChildren {
    void find(const Node& node, const Passage& passage) {
        const auto is_open =
            both(passage.entry <= passage.exit, Float8::Mask::from_bits(node.used_lanes));
        const Float8 own =
            select(is_open, passage.entry, Float8(std::numeric_limits<float>::max()));
        own.store(entries);
        lanes = is_open.bits();
        nearest = std::countr_zero((own <= min_of_lanes(own)).bits());
    }

    alignas(32) float entries[node_width];
    unsigned lanes;
    unsigned nearest;
};

class RayStack {
public:
    void clear() { size_ = 0; }
    /// Few searches need more, and all stacks together should fit the first cache.
    [[nodiscard]] bool has_room() const { return size_ < capacity - 2 * node_width; }

    /// Once all that is pushed after this is gone, `pop` gives `no_child`. Returns the new floor.
    std::size_t push_end() {
        children_[size_] = no_child;
        return ++size_;
    }

    Child pop() { return children_[--size_]; }

    /// Pushes the open children, and then pops the nearest. Sorting the others would cost more than
    /// it saves.
    Child descend(const Node& node, const OpenChildren& open) {
        const unsigned others = open.lanes & ~(1U << open.nearest);
        const std::size_t size = size_;
        append_lanes(open.entries, others, bounds_ + size);
        append_lanes(node.children, others, children_ + size);
        const Child choices[] = {children_[size - 1], node.children[open.nearest]};
        size_ = size + std::popcount(open.lanes) - 1;
        return choices[is_any(open.lanes)];
    }

    /// Drops those above the floor that the ray enters only after `reach`.
    void cull(std::size_t floor, float reach) {
        const std::size_t end = std::exchange(size_, floor);
        for (std::size_t first = floor; first < end; first += node_width) {
            const unsigned lanes = (Float8::load(bounds_ + first) <= Float8(reach)).bits() &
                                   ((1U << std::min(end - first, node_width)) - 1);
            append_lanes(bounds_ + first, lanes, bounds_ + size_);
            size_ = append_lanes(children_ + first, lanes, children_ + size_) - children_;
        }
    }

private:
    static constexpr std::size_t capacity = 56;

    std::size_t size_;
    Child children_[capacity];
    float bounds_[capacity]{};  ///< set, since lanes past the end are compared too
};

}  // namespace gts_bbox::GTS_BBOX_ISA
