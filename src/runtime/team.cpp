#include "runtime/team.hpp"

#include <chrono>
#include <exception>
#include <thread>
#include <utility>

#include "runtime/system.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

using namespace std::chrono_literals;

/// The outermost team of this thread. It is null during a loop, whose tasks may start other loops.
thread_local Team* idle_team = nullptr;

/// Waking a thread takes about as long as starting one, so a wait that may be short begins awake.
template <class Condition>
void poll_briefly(Condition is_met) {
    const auto deadline = std::chrono::steady_clock::now() + 500us;
    while (!is_met() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

}  // namespace

/// A thread must not be cancelled while others work on its stack.
class Uncancellable {
public:
    Uncancellable() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state_); }
    Uncancellable(const Uncancellable&) = delete;
    Uncancellable& operator=(const Uncancellable&) = delete;
    ~Uncancellable() { pthread_setcancelstate(state_, nullptr); }

private:
    int state_ = 0;
};

/// Tasks that are open to a team's helpers. None is at work on them once this is gone.
class Team::Loop {
public:
    Loop(Team& team, std::size_t count, std::size_t seats, FunctionRef<void(std::size_t)> task)
        : team_(team), count_(count), task_(task) {
        idle_team = nullptr;
        {
            const std::scoped_lock lock(team.mutex_);
            team.loop_ = this;
            team.free_seats_ = seats;
            ++team.round_;
        }
        team.has_new_round_.notify_all();
        team.grow_to(seats);
    }
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop() {
        abandon();
        const Checkpoint::Pause pause;
        wait_for_helpers();
        idle_team = &team_;
    }

    /// It catches nothing, since what unwinds here may be the end of the calling thread.
    void work_as_caller() {
        drain();
        wait_for_helpers();
        if (failure_) std::rethrow_exception(failure_);
    }

    void work_as_helper() {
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

private:
    void drain() {
        for (std::size_t i = next_++; i < count_; i = next_++) task_(i);
    }

    /// Returns whether it already was.
    bool abandon() {
        next_ = count_;
        return is_abandoned_.exchange(true);
    }

    /// The caller's checkpoint can end the wait, however long a helper's last task is.
    void wait_for_helpers() {
        const auto are_done = [this] { return team_.working_ == 0; };
        poll_briefly(are_done);
        for (;; Checkpoint::pass()) {
            std::unique_lock lock(team_.mutex_);
            team_.free_seats_ = 0;
            if (team_.has_ended_work_.wait_for(lock, 10ms, are_done)) return;
        }
    }

    Uncancellable uncancellable_;
    Team& team_;
    std::size_t count_;
    FunctionRef<void(std::size_t)> task_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> is_abandoned_ = false;
    std::exception_ptr failure_;
};

Team::Team(unsigned threads) {
    if (idle_team == nullptr) idle_team = this;
    idle_team->grow_to(threads - 1);
}

Team::~Team() {
    if (idle_team == this) idle_team = nullptr;
    if (size_ == 0) return;
    {
        const std::scoped_lock lock(mutex_);
        is_dismissed_ = true;
        ++round_;
    }
    has_new_round_.notify_all();
    const Uncancellable uncancellable;
    for (std::size_t i = 0; i < size_; ++i) pthread_join(helpers_[i], nullptr);
}

void Team::share(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> task) {
    Team own;
    Loop(*idle_team, count, threads - 1, task).work_as_caller();
}

void Team::grow_to(std::size_t size) {
    const auto start = [](void* team) -> void* {
        static_cast<Team*>(team)->help();
        return nullptr;
    };
    while (size_ < size && system::start_helper(helpers_[size_], start, this)) ++size_;
}

void Team::help() {
    for (std::size_t seen = 0;;) {
        const auto is_new_round = [&] { return round_ != seen; };
        poll_briefly(is_new_round);
        std::unique_lock lock(mutex_);
        has_new_round_.wait(lock, is_new_round);
        if (is_dismissed_) return;
        seen = round_;
        if (free_seats_ == 0) continue;
        --free_seats_;
        ++working_;
        Loop& loop = *loop_;
        lock.unlock();
        loop.work_as_helper();
        lock.lock();
        --working_;
        has_ended_work_.notify_one();
    }
}

}  // namespace gts_bbox
