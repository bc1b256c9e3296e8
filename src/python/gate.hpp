// Lets many threads read an object, or one change it. A forked child finds it open.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "runtime/wait.hpp"

namespace gts_bbox::python {

/// Thrown where waiting could go on for ever.
struct Busy {
    const char* message;
};

class Gate {
public:
    /// Readers and writers wait for a writer. A writer does not wait for readers, since it may be
    /// the progress function of one.
    class Pass {
    public:
        Pass(Gate& gate, bool is_writer) : gate_(gate), share_(is_writer ? writer : 1) {
            while (!try_to_enter()) wait_for_writer();
            if (is_writer) gate.writer_ = std::this_thread::get_id();
        }
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;
        ~Pass() {
            if (share_ == writer) gate_.writer_ = std::thread::id();
            if (generation_ == process_generation()) gate_.state_ -= share_;
            if (share_ == writer) wake_waiters(&gate_);
        }

        /// Null for a reader.
        [[nodiscard]] std::atomic<bool>* is_calling_back() const {
            return share_ == writer ? &gate_.is_calling_back_ : nullptr;
        }

    private:
        [[nodiscard]] std::uint32_t users_in(std::uint64_t state) const {
            return state >> 32 == generation_ ? static_cast<std::uint32_t>(state) : 0;
        }

        bool try_to_enter() {
            for (std::uint64_t seen = gate_.state_; users_in(seen) != writer;) {
                if (share_ == writer && users_in(seen) > 0)
                    throw Busy{"cannot refit an index, or edit a scene, while it is being queried"};
                const std::uint64_t next = (generation_ << 32) + users_in(seen) + share_;
                if (gate_.state_.compare_exchange_weak(seen, next)) return true;
            }
            return false;
        }

        /// The writer's progress function may be this thread, or be waiting for it.
        void wait_for_writer() const {
            constexpr std::chrono::seconds longest_call_back(1);
            const auto has_left = [this] { return users_in(gate_.state_) != writer; };
            const auto is_paused = [&] { return has_left() || gate_.is_calling_back_; };
            const auto has_resumed = [&] { return has_left() || !gate_.is_calling_back_; };
            if (gate_.writer_ == std::this_thread::get_id() || !wait_until(&gate_, is_paused) ||
                !wait_until(&gate_, has_resumed, longest_call_back)) {
                throw Busy{"cannot query an index from within its own refit"};
            }
        }

        Gate& gate_;
        std::uint32_t share_;
        std::uint64_t generation_ = process_generation();
    };

private:
    static constexpr std::uint32_t writer = UINT32_MAX;

    std::atomic<std::uint64_t> state_ = 0;  ///< a generation, over the readers or `writer`
    std::atomic<std::thread::id> writer_;
    std::atomic<bool> is_calling_back_ = false;
};

}  // namespace gts_bbox::python
