// Parallel loops.
#pragma once

#include <cstddef>
#include <optional>

#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// How a long operation runs.
struct Execution {
    /// 0 stands for `default_thread_count()`.
    unsigned threads = 0;
    /// Called on the calling thread, if set. It stops the operation by throwing.
    std::optional<FunctionRef<void(std::size_t done, std::size_t total)>> progress;

    void report(std::size_t done, std::size_t total) const {
        if (progress) (*progress)(done, total);
    }

    /// For a step that is not what the progress counts. Checkpoints still stop it.
    [[nodiscard]] Execution unreported() const { return {threads, {}}; }

    /// The threads worth starting for `shares` pieces of work that each repay one.
    [[nodiscard]] unsigned threads_for(std::size_t shares) const;
};

namespace detail {
void run_in_parts(std::size_t count, std::size_t grain, const Execution& execution,
                  FunctionRef<void(std::size_t, std::size_t)> body);
}

/// Calls `body(begin, end)` on each run of `grain` items in [0, count). The runs do not depend on
/// the thread count. Four of them should repay starting a thread.
///
/// If a thread cannot start, the others do its share. The first exception stops the loop, at
/// each thread's next checkpoint, and is rethrown once all threads have left it.
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, const Execution& execution,
                  const Body& body) {
    if (count > grain || execution.progress)
        return detail::run_in_parts(count, grain, execution, body);
    if (count > 0) body(std::size_t{0}, count);
}

/// Calls `task(i)` for each i in [0, count), on up to `threads` threads, in the same way.
void parallel_tasks(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> task);

}  // namespace gts_bbox
