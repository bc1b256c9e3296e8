#include "runtime/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <exception>

#include "runtime/settings.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t max_threads = 256;

class TaskQueue {
public:
    TaskQueue(std::size_t count, FunctionRef<void(std::size_t)> task)
        : count_(count), task_(task) {}

    void drain() {
        for (std::size_t i = next_++; i < count_; i = next_++) task_(i);
    }

    /// Only helpers catch. On the calling thread, what unwinds may be a cancellation of that
    /// thread.
    void drain_as_helper() {
        struct Abandoned {};
        const auto check = [this] {
            if (is_abandoned_) throw Abandoned{};
        };
        const Checkpoint checkpoint(check);
        try {
            drain();
        } catch (...) {
            if (!abandon()) failure_ = std::current_exception();
        }
    }

    /// Returns whether it already was.
    bool abandon() {
        next_ = count_;
        return is_abandoned_.exchange(true);
    }

    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::size_t count_;
    FunctionRef<void(std::size_t)> task_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> is_abandoned_ = false;
    std::exception_ptr failure_;
};

/// Threads that drain a queue, and are joined on destruction.
class Helpers {
public:
    Helpers(std::size_t wanted, TaskQueue& queue) : queue_(queue) {
        // The caller must not be cancelled while others work on its stack.
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
        // They inherit a mask that leaves the host program's signals to its own threads.
        sigset_t blocked;
        sigset_t previous;
        sigfillset(&blocked);
        for (const int fault : {SIGFPE, SIGSEGV, SIGBUS, SIGILL}) sigdelset(&blocked, fault);
        pthread_sigmask(SIG_BLOCK, &blocked, &previous);
        while (count_ < wanted && pthread_create(&threads_[count_], nullptr, run, &queue) == 0) {
            ++count_;
        }
        pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    }
    Helpers(const Helpers&) = delete;
    Helpers& operator=(const Helpers&) = delete;
    ~Helpers() {
        queue_.abandon();
        for (std::size_t i = 0; i < count_; ++i) pthread_join(threads_[i], nullptr);
        pthread_setcancelstate(cancel_state_, nullptr);
    }

    /// The caller's checkpoint can end the wait, however long a helper's last task is.
    void wait() {
        while (count_ > 0) {
            timespec deadline{};
            clock_gettime(CLOCK_REALTIME, &deadline);
            constexpr long second = 1'000'000'000;
            const long nanoseconds = deadline.tv_nsec + second / 100;
            deadline = {deadline.tv_sec + nanoseconds / second, nanoseconds % second};
            if (pthread_timedjoin_np(threads_[count_ - 1], nullptr, &deadline) == 0) {
                --count_;
            } else {
                Checkpoint::pass();
            }
        }
    }

private:
    static void* run(void* queue) {
        static_cast<TaskQueue*>(queue)->drain_as_helper();
        return nullptr;
    }

    TaskQueue& queue_;
    std::array<pthread_t, max_threads> threads_{};
    std::size_t count_ = 0;
    int cancel_state_ = 0;
};

}  // namespace

unsigned Execution::threads_for(std::size_t shares) const {
    if (shares < 2) return 1;
    const unsigned allowed = threads == 0 ? default_thread_count() : threads;
    return static_cast<unsigned>(std::min<std::size_t>({allowed, shares, max_threads}));
}

void parallel_tasks(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> task) {
    if (threads <= 1) {
        for (std::size_t i = 0; i < count; ++i) task(i);
        return;
    }
    TaskQueue queue(count, task);
    Helpers helpers(threads - 1, queue);
    queue.drain();
    helpers.wait();
    queue.rethrow_failure();
}

void parallel_phases(std::size_t phases, unsigned threads,
                     FunctionRef<void(std::size_t, std::size_t)> task) {
    // Tasks are taken in order, so all that one waits for are running, however few threads started.
    std::atomic<std::size_t> done = 0;
    parallel_tasks(phases * threads, threads, [&](std::size_t i) {
        while (done < i - i % threads) sched_yield();
        task(i / threads, i % threads);
        ++done;
    });
}

void detail::run_in_parts(std::size_t count, std::size_t grain, const Execution& execution,
                          FunctionRef<void(std::size_t, std::size_t)> body) {
    const std::size_t runs = (count + grain - 1) / grain;
    const pthread_t caller = pthread_self();
    parallel_tasks(runs, execution.threads_for(runs / 4), [&](std::size_t run) {
        const std::size_t begin = run * grain;
        if (pthread_equal(pthread_self(), caller) != 0) execution.report(begin, count);
        body(begin, std::min(begin + grain, count));
    });
    execution.report(count, count);
}

}  // namespace gts_bbox
