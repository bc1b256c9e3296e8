#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace gts_bbox {

/// A lock for work that is brief and rare. It names the process that holds it, so a forked child
/// can tell that the holder is not there.
class SetupLock {
public:
    void lock() {
        const int process = getpid();
        while (holder_.exchange(process) == process)
            std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    void unlock() { holder_ = 0; }

private:
    std::atomic<int> holder_ = 0;
};

}  // namespace gts_bbox
