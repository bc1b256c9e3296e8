#include "model/saved/stream.hpp"

namespace gts_bbox::saved {
namespace {

Block block_of(const Checksum& checksum) {
    const std::array words{little_endian(checksum.sum), little_endian(checksum.sum_of_sums)};
    Block block{};
    std::memcpy(block.bytes, words.data(), sizeof words);
    return block;
}

}  // namespace

void Checksum::add(std::span<const std::byte> bytes) {
    // The words of a block are summed side by side, and then put in their order.
    constexpr std::size_t lanes = block_size / sizeof(std::uint64_t);
    std::array<std::uint64_t, lanes> sums{};
    std::array<std::uint64_t, lanes> sums_of_sums{};
    for (std::size_t first = 0; first < bytes.size(); first += block_size) {
        // The CPU's own prefetching stops at the end of each page.
        const std::uintptr_t next_page = reinterpret_cast<std::uintptr_t>(&bytes[first]) + 4096;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie beyond the bytes
        __builtin_prefetch(reinterpret_cast<const void*>(next_page));
#pragma GCC unroll 8
        for (std::size_t i = 0; i < lanes; ++i)
            sums_of_sums[i] += sums[i] +=
                little_endian(read_unaligned<std::uint64_t>(&bytes[first], i));
    }
    sum_of_sums += sum * (bytes.size() / sizeof(std::uint64_t));
    for (std::size_t i = 0; i < lanes; ++i) {
        sum += sums[i];
        sum_of_sums += lanes * sums_of_sums[i] - i * sums[i];
    }
}

void Writer::section(std::span<const std::byte> bytes) {
    const auto put = [&](std::span<const std::byte> blocks) {
        checksum_.add(blocks);
        write_(blocks);
        spend(blocks.size() / 64);
    };
    while (bytes.size() >= block_size) {
        const std::size_t size =
            std::min<std::size_t>(bytes.size() / block_size * block_size, 1 << 20);
        put(bytes.first(size));
        bytes = bytes.subspan(size);
    }
    if (bytes.empty()) return;
    Block last{};
    std::ranges::copy(bytes, last.bytes);
    put(last.bytes);
}

void Writer::finish() {
    write_(block_of(checksum_).bytes);
}

void Reader::finish() const {
    require(std::ranges::equal(rest_, block_of(checksum_).bytes),
            "is damaged: its checksum is wrong");
}

}  // namespace gts_bbox::saved
