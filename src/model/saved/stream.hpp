// The bytes of a saved index: sections that each fill whole blocks, and then a checksum.
#pragma once

#include <bit>
#include <span>

#include "bvh/bvh.hpp"
#include "runtime/system.hpp"
#include "runtime/work.hpp"

namespace gts_bbox::saved {

/// Thrown for a file that cannot be opened.
struct BadFile {
    const char* cause;
};

inline void require(bool condition,
                    const char* cause = "is damaged: its contents do not fit together") {
    if (!condition) throw BadFile{cause};
}

inline constexpr std::size_t block_size = 64;
struct alignas(block_size) Block {
    std::byte bytes[block_size];
};

constexpr std::uint64_t in_whole_blocks(std::uint64_t bytes) {
    return (bytes + block_size - 1) / block_size * block_size;
}

/// Converts either way.
template <class T>
T little_endian(T value) {
    if constexpr (std::endian::native == std::endian::little) return value;
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

/// Fletcher's, over little-endian 64-bit words: their sum, and the sum of those sums so far. A
/// change within any one word changes the first.
struct Checksum {
    std::uint64_t sum = 0;
    std::uint64_t sum_of_sums = 0;

    /// Whole blocks.
    void add(std::span<const std::byte> bytes);
    bool operator==(const Checksum&) const = default;
};

class Writer {
public:
    explicit Writer(system::Write write) : write_(write) {}

    void section(std::span<const std::byte> bytes);
    template <class T>
    void section(std::span<const T> values) {
        section(std::as_bytes(values));
    }
    /// The last block.
    void finish();

private:
    system::Write write_;
    Checksum checksum_;
};

/// It reads each byte once: a section is checked in pieces, while they are in the cache.
class Reader {
public:
    /// They are whole blocks, and aligned as one.
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <class T, class Check>
    std::span<const T> section(std::uint64_t count, Check check) {
        require(count <= (rest_.size() - block_size) / sizeof(T));
        const std::span values(reinterpret_cast<const T*>(rest_.data()),
                               static_cast<std::size_t>(count));
        constexpr std::size_t per_piece =
            std::max<std::size_t>(16384 / sizeof(T) / block_size, 1) * block_size;
        for (std::size_t first = 0; first < values.size(); first += per_piece) {
            const std::span piece =
                values.subspan(first, std::min(per_piece, values.size() - first));
            const std::size_t bytes = in_whole_blocks(piece.size_bytes());
            checksum_.add(rest_.first(bytes));
            rest_ = rest_.subspan(bytes);
            check(piece);
            spend(bytes / 256);
        }
        return values;
    }
    template <class T>
    std::span<const T> section(std::uint64_t count) {
        return section<T>(count, [](std::span<const T>) {});
    }

    /// Requires that only the right checksum is left.
    void finish() const;

private:
    std::span<const std::byte> rest_;
    Checksum checksum_;
};

}  // namespace gts_bbox::saved
