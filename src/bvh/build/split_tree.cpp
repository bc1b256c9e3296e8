#include "bvh/build/split_tree.hpp"

#include <algorithm>
#include <cassert>
#include <vector>

#include "runtime/simd.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// A node costs the primitives under it, which is how often it is visited, and this much more.
constexpr float node_overhead = 50;

struct Range {
    std::size_t begin;
    std::size_t end;
    std::size_t depth;
    Fork** fork;  ///< where its subtree belongs

    [[nodiscard]] std::size_t size() const { return end - begin; }

    /// For a range whose fork is made.
    [[nodiscard]] std::array<Range, 2> parts() const {
        Fork& own = **fork;
        return {{{begin, own.middle, depth + 1, own.branches.data()},
                 {own.middle, end, depth + 1, &own.branches[1]}}};
    }
};

Fork* new_fork(std::pmr::monotonic_buffer_resource& arena) {
    return new (arena.allocate(sizeof(Fork), alignof(Fork))) Fork{};
}

void split_once(const Range& range, Split split) {
    if (range.size() > 256) spend(range.size());
    const std::size_t middle = split(range.begin, range.end, range.depth >= free_split_depth);
    assert(range.begin < middle && middle < range.end && range.depth < max_depth);
    (*range.fork)->middle = static_cast<Id>(middle);
}

void add_up_costs(const Range& range) {
    using baseline::Float8;
    Fork& fork = **range.fork;
    // Read from further left, this gives the second branch's costs for fewer lanes.
    std::array<float, 2 * node_width> shifted;
    Float8(tuned::prohibitive_cost).store(shifted.data());
    std::ranges::copy(costs_of(fork.branches[1]), &shifted[node_width]);
    Float8 costs(tuned::prohibitive_cost);
    for (std::size_t i = 0; i + 1 < node_width; ++i) {
        costs = min(costs, Float8(costs_of(fork.branches[0])[i]) +
                               Float8::load(&shifted[node_width - 1 - i]));
    }
    costs.store(fork.costs.data());
    fork.costs[0] = fork.costs.back() + static_cast<float>(range.size()) + node_overhead;
}

void subdivide(const Range& range, Split split, std::size_t leaf_size,
               std::pmr::monotonic_buffer_resource& arena) {
    *range.fork = new_fork(arena);
    split_once(range, split);
    for (const Range& part : range.parts()) {
        if (part.size() > leaf_size) subdivide(part, split, leaf_size, arena);
    }
    add_up_costs(range);
}

}  // namespace

// The top is split level by level, until there are enough subtrees to keep all threads busy.
SplitTree::SplitTree(std::size_t count, Split split, std::size_t leaf_size,
                     const Execution& execution) {
    const unsigned threads = execution.threads_for(count / primitives_per_thread);
    const std::size_t largest_task = threads == 1 ? count : count / threads / 8;
    std::vector<Range> top;
    std::vector<Range> tasks;
    std::pmr::monotonic_buffer_resource& top_arena = arenas_.emplace_back();
    const auto file = [&](const Range& range) {
        if (range.size() <= leaf_size) return;
        if (range.size() <= largest_task) return tasks.push_back(range);
        *range.fork = new_fork(top_arena);
        top.push_back(range);
    };
    file({0, count, 0, &root_});
    for (std::size_t done = 0; done < top.size();) {
        const std::size_t level = top.size() - done;
        parallel_tasks(level, std::min<std::size_t>(threads, level),
                       [&](std::size_t i) { split_once(top[done + i], split); });
        for (const std::size_t end = done + level; done < end; ++done)
            std::ranges::for_each(top[done].parts(), file);
    }

    std::ranges::sort(tasks, std::greater(), &Range::size);
    for (const Range& task : tasks) arenas_.emplace_back(sizeof(Fork) * (task.size() * 2 / 7 + 8));
    parallel_tasks(tasks.size(), threads,
                   [&](std::size_t i) { subdivide(tasks[i], split, leaf_size, arenas_[i + 1]); });
    std::for_each(top.rbegin(), top.rend(), add_up_costs);
}

}  // namespace gts_bbox
