#pragma once

#include <atomic>

#include "runtime/wait.hpp"

namespace gts_bbox {

/// A lock that a forked child finds free, for work that is brief and rare.
class Lock {
public:
    void lock() {
        const std::uint32_t own = process_generation();
        wait_until(this, [&] { return holder_.exchange(own) != own; });
    }
    void unlock() {
        holder_ = 0;
        wake_waiters(this);
    }

private:
    std::atomic<std::uint32_t> holder_ = 0;
};

}  // namespace gts_bbox
