#include "runtime/team.hpp"

#include <exception>
#include <utility>

#include "runtime/system.hpp"
#include "runtime/wait.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

thread_local Team* innermost_team = nullptr;
/// The team that this thread's next loop uses. It is null during a loop, whose tasks may start
/// other loops.
thread_local Team* idle_team = nullptr;

}  // namespace

/// Tasks that are open to a team's helpers. None is at work on them once this is gone.
class Team::Loop {
public:
    Loop(Team& team, std::size_t count, std::size_t seats, FunctionRef<void(std::size_t)> task)
        : team_(team), count_(count), seats_(seats), task_(task) {
        idle_team = nullptr;
        team.loop_ = this;
        call_for_helpers();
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
        while (do_next_task()) {
            if (team_.was_dismissed_) call_for_helpers();
        }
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
            while (!team_.is_dismissed_ && do_next_task()) continue;
        } catch (...) {
            if (!abandon()) failure_ = std::current_exception();
        }
    }

private:
    void call_for_helpers() {
        team_.was_dismissed_ = false;
        team_.free_seats_ = seats_;
        wake_waiters(&team_.free_seats_);
        team_.grow_to(seats_);
    }

    bool do_next_task() {
        const std::size_t i = next_++;
        if (i < count_) task_(i);
        return i < count_;
    }

    /// Returns whether it already was.
    bool abandon() {
        next_ = count_;
        return is_abandoned_.exchange(true);
    }

    /// The caller's checkpoint can end the wait, however long a helper's last task is.
    void wait_for_helpers() {
        team_.free_seats_ = 0;
        wait_until(&team_.working_, [this] { return team_.working_ == 0; });
    }

    Uncancellable uncancellable_;  ///< since others work on this thread's stack
    Team& team_;
    std::size_t count_;
    std::size_t seats_;
    FunctionRef<void(std::size_t)> task_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> is_abandoned_ = false;
    std::exception_ptr failure_;
};

Team::Team(unsigned threads) : outer_(std::exchange(innermost_team, this)) {
    if (idle_team == nullptr) idle_team = this;
    idle_team->grow_to(threads - 1);
}

Team::~Team() {
    dismiss();
    if (idle_team == this) idle_team = nullptr;
    innermost_team = outer_;
}

void Team::share(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> task) {
    Team own;
    Loop(*idle_team, count, threads - 1, task).work_as_caller();
}

void Team::grow_to(std::size_t size) {
    if (size_ >= size) return;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] { system::on_fork(dismiss_all_of_this_thread, nullptr); });
    const auto start = [](void* team) -> void* {
        static_cast<Team*>(team)->help();
        return nullptr;
    };
    while (size_ < size && system::start_helper(helpers_[size_], start, this)) ++size_;
}

void Team::help() {
    for (;;) {
        wait_until(&free_seats_, [this] { return free_seats_ > 0 || is_dismissed_; });
        if (is_dismissed_) return;
        // It counts as working first, so that a loop cannot end between that and its seat.
        ++working_;
        if (take_seat()) loop_->work_as_helper();
        --working_;
        wake_waiters(&working_);
    }
}

bool Team::take_seat() {
    std::size_t seats = free_seats_;
    while (seats > 0 && !free_seats_.compare_exchange_weak(seats, seats - 1)) continue;
    return seats > 0;
}

void Team::dismiss() {
    if (size_ == 0) return;
    is_dismissed_ = true;
    wake_waiters(&free_seats_);
    const Uncancellable uncancellable;
    while (size_ > 0) pthread_join(helpers_[--size_], nullptr);
    is_dismissed_ = false;
    was_dismissed_ = true;
}

void Team::dismiss_all_of_this_thread() {
    for (Team* team = innermost_team; team != nullptr; team = team->outer_) team->dismiss();
}

}  // namespace gts_bbox
