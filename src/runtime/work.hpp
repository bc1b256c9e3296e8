// Counting work, so that any long loop can be stopped, and so that tests need no clock.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// Counts steps of this thread. A step is a node or a packet visited, or work of a like size.
/// About every millisecond, this runs the thread's checkpoint.
void spend(std::size_t steps);

std::uint64_t steps_spent();

/// For a loop over items that each take a step at most.
inline void spend_in_turn(std::size_t turn) {
    constexpr std::size_t turns_at_once = 1024;
    if (turn % turns_at_once == turns_at_once - 1) spend(turns_at_once);
}

/// `std::sort`, which a checkpoint can stop if the range is long.
template <class Range, class Less = std::less<>>
void sort_in_steps(Range&& range, Less less = {}) {
    if (std::size(range) < 4096) return std::sort(std::begin(range), std::end(range), less);
    std::size_t comparisons = 0;
    std::sort(std::begin(range), std::end(range), [&](const auto& a, const auto& b) {
        spend_in_turn(comparisons++);
        return less(a, b);
    });
}

/// While it lives, `spend` calls `check` now and then, which stops the work by throwing. `check`
/// must outlive it, and is not called from within itself.
class Checkpoint {
public:
    explicit Checkpoint(FunctionRef<void()> check);
    Checkpoint(const Checkpoint&) = delete;
    Checkpoint& operator=(const Checkpoint&) = delete;
    ~Checkpoint();

    /// Runs this thread's checkpoint now, if it has one. For a thread that waits.
    static void pass();

    /// While it lives, no checkpoint is run.
    class Pause {
    public:
        Pause();
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();

    private:
        const Checkpoint* paused_;
    };

    class Heartbeat;

private:
    FunctionRef<void()> check_;
    const Checkpoint* outer_;
};

/// While it lives, each of this thread's checkpoints first adds to a count that others can watch.
class Checkpoint::Heartbeat {
public:
    explicit Heartbeat(std::atomic<unsigned>& count) : count_(count), checkpoint_(*this) {}

    void operator()() const {
        ++count_;
        if (checkpoint_.outer_ != nullptr) checkpoint_.outer_->check_();
    }

private:
    std::atomic<unsigned>& count_;
    Checkpoint checkpoint_;
};

}  // namespace gts_bbox
