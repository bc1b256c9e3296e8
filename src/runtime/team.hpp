// The helper threads of one call. They start and are joined inside it, because a pool would not
// survive `fork`.
#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>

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

    std::mutex mutex_;  ///< guards each write to the next five
    Loop* loop_ = nullptr;
    std::size_t free_seats_ = 0;
    bool is_dismissed_ = false;
    std::atomic<std::size_t> round_ = 0;  ///< counts the loops, and the dismissal
    std::atomic<std::size_t> working_ = 0;
    std::condition_variable has_new_round_;
    std::condition_variable has_ended_work_;
    std::array<pthread_t, max_threads> helpers_;
    std::size_t size_ = 0;
};

}  // namespace gts_bbox
