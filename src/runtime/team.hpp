// The helper threads of one call. They start and are joined inside it, because a pool would not
// survive `fork`.
#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstddef>

#include "runtime/function_ref.hpp"

namespace gts_bbox {

inline constexpr std::size_t max_threads = 256;

/// While it lives, the parallel loops of this thread share their helpers. That pays where
/// several short loops follow each other.
class Team {
public:
    /// Helpers beyond `threads - 1` start when a loop first needs them.
    explicit Team(unsigned threads = 1);
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    /// As `parallel_tasks`, with this thread's team or else with one of its own.
    static void share(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> task);

private:
    class Loop;

    void grow_to(std::size_t size);
    void help();
    bool take_seat();
    /// Each helper finishes its task, and is joined.
    void dismiss();
    /// Comes before a fork in a progress function, so that the child misses no thread.
    static void dismiss_all_of_this_thread();

    Team* outer_;  ///< the one that this thread made before
    Loop* loop_ = nullptr;
    std::atomic<std::size_t> free_seats_ = 0;  ///< the helpers that the loop still takes
    std::atomic<std::size_t> working_ = 0;     ///< those that have a seat, or are taking one
    std::atomic<bool> is_dismissed_ = false;
    bool was_dismissed_ = false;  ///< since the loop last called for helpers
    std::array<pthread_t, max_threads> helpers_;
    std::size_t size_ = 0;
};

}  // namespace gts_bbox
