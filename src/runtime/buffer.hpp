#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace gts_bbox {

/// Asks the kernel to back a large block with huge pages. That makes it faster to fill, and to
/// read at random. It is only advice.
void prefer_huge_pages(void* block, std::size_t bytes);

/// A fixed number of plain values, uninitialised at first.
template <class T>
class Buffer {
    static_assert(std::is_trivial_v<T>);

public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : data_(std::make_unique_for_overwrite<T[]>(size)), size_(size) {
        prefer_huge_pages(data_.get(), bytes());
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return std::span(begin(), size_).size_bytes(); }
    [[nodiscard]] T* begin() { return data_.get(); }
    [[nodiscard]] T* end() { return begin() + size_; }
    [[nodiscard]] const T* begin() const { return data_.get(); }
    [[nodiscard]] const T* end() const { return begin() + size_; }
    T& operator[](std::size_t i) { return data_[i]; }
    const T& operator[](std::size_t i) const { return data_[i]; }

private:
    std::unique_ptr<T[]> data_;
    std::size_t size_ = 0;
};

}  // namespace gts_bbox
