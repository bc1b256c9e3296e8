// The checksums of saved indexes, over little-endian 64-bit words.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "model/saved/block.hpp"

namespace gts_bbox::saved {

/// Yann Collet's XXH64 with the seed 0, for one block or more. It is the checksum of format 2.
class Xxh64 {
public:
    Xxh64();
    void add(std::span<const Block> blocks);
    [[nodiscard]] Block result() const;

private:
    std::array<std::uint64_t, 4> lanes_;
    std::uint64_t length_ = 0;
};

/// The sum of the words, and the sum of those sums so far. It is the checksum of format 1.
class Fletcher {
public:
    void add(std::span<const Block> blocks);
    [[nodiscard]] Block result() const;

private:
    std::uint64_t sum_ = 0;
    std::uint64_t sum_of_sums_ = 0;
};

using Checksum = std::variant<Xxh64, Fletcher>;

}  // namespace gts_bbox::saved
