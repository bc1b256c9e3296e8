// Lets many threads read an object, or one change it. Unlike a lock, it survives a fork.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

namespace gts_bbox::python {

/// Thrown where waiting could go on for ever.
struct Busy {
    const char* message;
};

class Gate {
public:
    /// For the child of a fork, in which the threads that had passed are gone.
    static void forget_all_passes() { generation += generation_step; }

    /// Readers and writers wait for a writer. A writer does not wait for readers, since it may be
    /// the progress function of one.
    class Pass {
    public:
        Pass(Gate& gate, bool is_writer)
            : gate_(gate), share_(is_writer ? writer : 1), generation_(generation) {
            for (int stalled = 0;;) {
                std::uint64_t seen = gate.state_;
                const std::uint64_t users = seen / generation_step == generation_ / generation_step
                                                ? seen % generation_step
                                                : 0;
                if (users != writer) {
                    if (is_writer && users > 0)
                        throw Busy{
                            "cannot refit an index, or edit a scene, while it is being queried"};
                    if (gate.state_.compare_exchange_weak(seen, generation_ + users + share_))
                        break;
                    continue;
                }
                // The writer's progress function may be waiting for this very thread.
                stalled = gate.is_calling_back_ ? stalled + 1 : 0;
                if (gate.writer_ == std::this_thread::get_id() || stalled > 1000)
                    throw Busy{"cannot query an index from within its own refit"};
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
            if (is_writer) gate.writer_ = std::this_thread::get_id();
        }
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;
        ~Pass() {
            if (share_ == writer) gate_.writer_ = std::thread::id();
            if (generation_ == generation) gate_.state_ -= share_;
        }

        /// Null for a reader.
        [[nodiscard]] std::atomic<bool>* is_calling_back() const {
            return share_ == writer ? &gate_.is_calling_back_ : nullptr;
        }

    private:
        Gate& gate_;
        std::uint64_t share_;
        std::uint64_t generation_;
    };

private:
    static constexpr std::uint64_t generation_step = std::uint64_t{1} << 32;
    static constexpr std::uint64_t writer = generation_step - 1;
    static inline constinit std::atomic<std::uint64_t> generation = 0;

    std::atomic<std::uint64_t> state_ = 0;  ///< a generation, plus the readers or `writer`
    std::atomic<std::thread::id> writer_;
    std::atomic<bool> is_calling_back_ = false;
};

}  // namespace gts_bbox::python
