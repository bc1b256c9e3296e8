// One search is a chain of cache misses and unpredictable branches. If several searches take one
// step each in turn, and a step has no branch, the CPU overlaps them all. Steps are kept short,
// since the CPU sees only so far ahead.
#pragma once

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The searches whose next step is of one kind.
template <class Walk, std::size_t capacity>
class Queue {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Walk* const* begin() const { return walks_; }
    [[nodiscard]] Walk* const* end() const { return walks_ + size_; }
    Walk& pop() { return *walks_[--size_]; }

    /// `condition` is 0 or 1.
    void add_if(std::size_t condition, Walk& walk) {
        walks_[size_] = &walk;
        size_ += condition;
    }

    /// Empties the queue, and calls `step` on each that was in it, which may add that one again.
    template <class Step>
    void drain(Step step) {
        for (Walk* walk : std::span(walks_, std::exchange(size_, 0))) step(*walk);
    }

private:
    Walk* walks_[capacity + 1];
    std::size_t size_ = 0;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
