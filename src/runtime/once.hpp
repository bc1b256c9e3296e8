#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/work.hpp"

namespace gts_bbox {

/// A value that the first thread to need it makes. The others wait, but their checkpoints can end
/// the wait. A checkpoint may itself ask for the value. If making it throws, the next thread tries.
template <class T>
class Once {
public:
    /// Null until it is made.
    [[nodiscard]] const T* peek() const { return ready_.load(std::memory_order_acquire); }

    /// `make` returns a unique_ptr.
    template <class Make>
    const T& get(Make make) const {
        if (const T* value = peek()) return *value;
        std::unique_lock lock(mutex_, std::defer_lock);
        while (!lock.try_lock()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            Checkpoint::pass();
        }
        if (value_ == nullptr) {
            std::unique_ptr<T> made = make();
            if (value_ == nullptr) value_ = std::move(made);
            ready_.store(value_.get(), std::memory_order_release);
        }
        return *value_;
    }

    /// No other thread may be using it.
    void reset() {
        ready_ = nullptr;
        value_.reset();
    }

private:
    mutable std::recursive_mutex mutex_;
    mutable std::unique_ptr<T> value_;
    mutable std::atomic<const T*> ready_ = nullptr;
};

}  // namespace gts_bbox
