#include "model/saved/checksum.hpp"

#include <cstring>

namespace gts_bbox::saved {
namespace {

using Words = std::array<std::uint64_t, block_size / sizeof(std::uint64_t)>;

constexpr std::uint64_t prime_1 = 0x9e3779b185ebca87;
constexpr std::uint64_t prime_2 = 0xc2b2ae3d27d4eb4f;
constexpr std::uint64_t prime_3 = 0x165667b19e3779f9;
constexpr std::uint64_t prime_4 = 0x85ebca77c2b2ae63;

std::uint64_t word_of(const Block& block, std::size_t i) {
    std::uint64_t word = 0;
    std::memcpy(&word, &block.bytes[i * sizeof word], sizeof word);
    return little_endian(word);
}

Block block_of(std::uint64_t first, std::uint64_t second = 0) {
    return std::bit_cast<Block>(Words{little_endian(first), little_endian(second)});
}

std::uint64_t mixed(std::uint64_t lane, std::uint64_t word) {
    return std::rotl(lane + word * prime_2, 31) * prime_1;
}

}  // namespace

Xxh64::Xxh64() : lanes_{prime_1 + prime_2, prime_2, 0, 0 - prime_1} {}

void Xxh64::add(std::span<const Block> blocks) {
    auto [a, b, c, d] = lanes_;
    for (const Block& block : blocks) {
        // The CPU's own prefetching stops at the end of each page.
        const std::uintptr_t next_page = reinterpret_cast<std::uintptr_t>(&block) + 4096;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie beyond the blocks
        __builtin_prefetch(reinterpret_cast<const void*>(next_page));
        a = mixed(mixed(a, word_of(block, 0)), word_of(block, 4));
        b = mixed(mixed(b, word_of(block, 1)), word_of(block, 5));
        c = mixed(mixed(c, word_of(block, 2)), word_of(block, 6));
        d = mixed(mixed(d, word_of(block, 3)), word_of(block, 7));
    }
    lanes_ = {a, b, c, d};
    length_ += blocks.size_bytes();
}

Block Xxh64::result() const {
    const auto [a, b, c, d] = lanes_;
    std::uint64_t hash = std::rotl(a, 1) + std::rotl(b, 7) + std::rotl(c, 12) + std::rotl(d, 18);
    for (const std::uint64_t lane : lanes_) hash = (hash ^ mixed(0, lane)) * prime_1 + prime_4;
    hash += length_;
    hash = (hash ^ hash >> 33) * prime_2;
    hash = (hash ^ hash >> 29) * prime_3;
    return block_of(hash ^ hash >> 32);
}

void Fletcher::add(std::span<const Block> blocks) {
    for (const Block& block : blocks) {
        for (std::size_t i = 0; i < Words().size(); ++i) sum_of_sums_ += sum_ += word_of(block, i);
    }
}

Block Fletcher::result() const {
    return block_of(sum_, sum_of_sums_);
}

}  // namespace gts_bbox::saved
