#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "runtime/system.hpp"

namespace gts_bbox {

/// Plain values, uninitialised at first. They are its own, or else a view of a saved index, which
/// must not be written to.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : owned_(std::make_unique_for_overwrite<T[]>(size)),
          data_(owned_.get()),
          size_(size),
          capacity_(size) {
        system::prefer_huge_pages(data_, bytes());
    }
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        owned_ = std::move(other.owned_);
        data_ = std::exchange(other.data_, nullptr);
        size_ = std::exchange(other.size_, 0);
        capacity_ = std::exchange(other.capacity_, 0);
        return *this;
    }
    ~Buffer() = default;

    static Buffer copy_of(std::span<const T> values) {
        Buffer copy;
        copy.reallocate(values, values.size());
        return copy;
    }
    static Buffer view_of(std::span<const T> values) {
        Buffer view;
        view.data_ = values.empty() ? nullptr : const_cast<T*>(values.data());
        view.size_ = values.size();
        return view;
    }

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    T& operator[](std::size_t i) { return data_[i]; }
    const T& operator[](std::size_t i) const { return data_[i]; }

    T& push_back(const T& value) {
        if (size_ >= capacity_) reallocate(*this, 2 * size_ + 1);
        return data_[size_++] = value;
    }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }
    /// Afterwards it owns its values, and no spare room.
    void own_tightly() {
        if (size_ != capacity_) reallocate(*this, size_);
    }

private:
    void reallocate(std::span<const T> values, std::size_t capacity) {
        Buffer fresh = capacity == 0 ? Buffer() : Buffer(capacity);
        std::copy(values.begin(), values.end(), fresh.data_);
        fresh.size_ = values.size();
        *this = std::move(fresh);
    }

    std::unique_ptr<T[]> owned_;
    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;  ///< 0 for a view
};

}  // namespace gts_bbox
