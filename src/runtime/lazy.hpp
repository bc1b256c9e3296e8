#pragma once

#include <atomic>
#include <new>
#include <optional>

namespace gts_bbox {

/// An optional speed-up that the first thread to ask for it builds. No thread ever waits: until it
/// is ready, the others are told to do without.
template <class T>
class Lazy {
public:
    [[nodiscard]] bool is_settled() const {
        return state_.load(std::memory_order_acquire) == State::settled;
    }

    /// Null while another thread builds, and for good if `build` gave nothing or ran out of memory.
    template <class Build>
    const T* get(Build build) {
        if (!is_settled()) {
            State expected = State::untouched;
            if (!state_.compare_exchange_strong(expected, State::building)) return nullptr;
            try {
                if (std::optional<T> built = build()) value_.emplace(std::move(*built));
            } catch (const std::bad_alloc&) {
                value_.reset();
            }
            state_.store(State::settled, std::memory_order_release);
        }
        return value_ ? &*value_ : nullptr;
    }

private:
    enum class State { untouched, building, settled };

    std::atomic<State> state_ = State::untouched;
    std::optional<T> value_;
};

}  // namespace gts_bbox
