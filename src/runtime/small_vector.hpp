#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace gts_bbox {

/// A stack or list of plain values that allocates only once it outgrows `InlineCount`.
template <class T, std::size_t InlineCount>
class SmallVector {
    static_assert(std::is_trivial_v<T>);

public:
    SmallVector() {}  // NOLINT(modernize-use-equals-default): `{}` must not zero the storage
    SmallVector(const SmallVector&) = delete;
    SmallVector& operator=(const SmallVector&) = delete;
    ~SmallVector() = default;

    [[nodiscard]] bool empty() const { return end_ == begin_; }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
    [[nodiscard]] T* begin() const { return begin_; }
    [[nodiscard]] T* end() const { return end_; }
    [[nodiscard]] T& back() const { return end_[-1]; }
    T& operator[](std::size_t i) const { return begin_[i]; }

    void push_back(T value) { push_back_if(true, value); }

    /// Does not branch on the condition, for use where that would be mispredicted.
    void push_back_if(bool condition, T value) {
        if (end_ == capacity_end_) [[unlikely]] {
            reallocate(2 * size());
        }
        *end_ = value;
        end_ += static_cast<std::size_t>(condition);
    }

    T pop_back() { return *--end_; }

    /// New elements are uninitialised.
    void resize(std::size_t count) {
        if (count > static_cast<std::size_t>(capacity_end_ - begin_))
            reallocate(std::max(count, 2 * size()));
        end_ = begin_ + count;
    }

private:
    [[gnu::noinline]] void reallocate(std::size_t capacity) {
        auto larger = std::make_unique_for_overwrite<T[]>(capacity);
        end_ = std::copy(begin_, end_, larger.get());
        heap_ = std::move(larger);
        begin_ = heap_.get();
        capacity_end_ = begin_ + capacity;
    }

    std::array<T, InlineCount> inline_;
    std::unique_ptr<T[]> heap_;
    T* begin_ = inline_.data();
    T* end_ = begin_;
    T* capacity_end_ = begin_ + InlineCount;
};

}  // namespace gts_bbox
