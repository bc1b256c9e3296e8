#pragma once

#include <atomic>
#include <memory>

#include "runtime/wait.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

/// A value that the first thread to need it makes. The others wait only while that thread is seen
/// to work, and then make it themselves. So no lock is held, which a fork, or a progress function
/// that asks for the value, could leave taken.
template <class T>
class Once {
public:
    Once() = default;
    Once(const Once&) = delete;
    Once& operator=(const Once&) = delete;
    ~Once() { reset(); }

    /// Null until it is made.
    [[nodiscard]] const T* peek() const { return value_.load(std::memory_order_acquire); }

    /// `make` returns a unique_ptr.
    template <class Make>
    const T& get(Make make) const {
        const T* value = peek();
        return value != nullptr ? *value : wait_or_make(make);
    }

    /// No other thread may be using it.
    void reset(std::unique_ptr<T> value = {}) {
        delete value_.exchange(value.release());
        heartbeat_ = 0;
    }

private:
    template <class Make>
    const T& wait_or_make(Make make) const {
        constexpr std::chrono::milliseconds longest_silence(200);
        const auto has_ended = [this] { return peek() != nullptr || heartbeat_ == 0; };
        while (peek() == nullptr) {
            unsigned beat = heartbeat_;
            if (beat != 0 && wait_until(this, has_ended, longest_silence)) continue;
            if (!heartbeat_.compare_exchange_strong(beat, beat + 1)) continue;
            const Checkpoint::Heartbeat heartbeat(heartbeat_);
            try {
                std::unique_ptr<T> made = make();
                if (T* none = nullptr; value_.compare_exchange_strong(none, made.get()))
                    static_cast<void>(made.release());
            } catch (...) {
                heartbeat_ = 0;
                wake_waiters(this);
                throw;
            }
            wake_waiters(this);
        }
        return *peek();
    }

    mutable std::atomic<T*> value_ = nullptr;
    mutable std::atomic<unsigned> heartbeat_ = 0;  ///< 0 until a thread has begun
};

}  // namespace gts_bbox
