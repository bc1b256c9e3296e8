// What a saved index is made of.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace gts_bbox::saved {

inline constexpr std::size_t block_size = 64;

struct alignas(block_size) Block {
    std::array<std::byte, block_size> bytes;

    bool operator==(const Block&) const = default;
};

/// The blocks that hold that many bytes.
constexpr std::uint64_t blocks_for(std::uint64_t bytes) {
    return (bytes + block_size - 1) / block_size;
}

/// Converts either way.
template <class T>
T little_endian(T value) {
    if constexpr (std::endian::native == std::endian::little) return value;
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

}  // namespace gts_bbox::saved
