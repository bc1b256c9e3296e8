// The binary tree of splits, with what each subtree would cost as wide nodes.
#pragma once

#include <deque>
#include <memory_resource>

#include "bvh/build/arrange.hpp"

namespace gts_bbox {

/// Element i: the least cost of the nodes in a subtree that is given i + 1 lanes of its parent.
using Costs = std::array<float, node_width>;

/// A split of the positions [begin, end). A null branch is a packet.
struct Fork {
    Costs costs;
    std::array<Fork*, 2> branches;
    Id middle;
};

inline const Costs& costs_of(const Fork* fork) {
    static constexpr Costs free{};
    return fork == nullptr ? free : fork->costs;
}

/// It is the same on any number of threads.
class SplitTree {
public:
    SplitTree(std::size_t count, Split split, std::size_t leaf_size, const Execution& execution);

    [[nodiscard]] const Fork* root() const { return root_; }

private:
    std::deque<std::pmr::monotonic_buffer_resource> arenas_;
    Fork* root_ = nullptr;
};

}  // namespace gts_bbox
