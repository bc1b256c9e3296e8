#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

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
        constexpr int patience = 200;  // milliseconds
        unsigned seen = 0;
        for (int silent = 0; peek() == nullptr; ++silent) {
            if (const unsigned beat = heartbeat_; beat != seen) {
                seen = beat;
                silent = 0;
            }
            if ((seen == 0 || silent > patience) &&
                heartbeat_.compare_exchange_strong(seen, seen + 1)) {
                const Checkpoint::Heartbeat heartbeat(heartbeat_);
                std::unique_ptr<T> made;
                try {
                    made = make();
                } catch (...) {
                    heartbeat_ = 0;
                    throw;
                }
                if (T* none = nullptr; value_.compare_exchange_strong(none, made.get()))
                    return *made.release();
            } else {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                Checkpoint::pass();
            }
        }
        return *peek();
    }

    mutable std::atomic<T*> value_ = nullptr;
    mutable std::atomic<unsigned> heartbeat_ = 0;  ///< 0 until a thread has begun
};

}  // namespace gts_bbox
