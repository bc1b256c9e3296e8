// The one way in which a thread waits for another.
//
// A forked child has only the thread that forked. So what threads wait for is plain atomics, which
// no thread can leave locked, and whoever claims something notes `process_generation()` in the
// claim. A claim of another generation is void.
#pragma once

#include <pthread.h>

#include <chrono>
#include <cstdint>

#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// It is above 0, and greater in a forked child than in its parent.
std::uint32_t process_generation();

/// Returns true once `is_met` does, or false when patience runs out. Meanwhile it passes the
/// thread's checkpoint, which may throw. `is_met` must be quick, and must not itself wait or wake.
bool wait_until(const void* subject, FunctionRef<bool()> is_met,
                std::chrono::milliseconds patience = std::chrono::milliseconds::max());

/// Tells those who wait on `subject` that it has changed. It may be gone by now.
void wake_waiters(const void* subject);

/// While it lives, `pthread_cancel` cannot end this thread.
class Uncancellable {
public:
    Uncancellable() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state_); }
    Uncancellable(const Uncancellable&) = delete;
    Uncancellable& operator=(const Uncancellable&) = delete;
    ~Uncancellable() { pthread_setcancelstate(state_, nullptr); }

private:
    int state_ = 0;
};

}  // namespace gts_bbox
