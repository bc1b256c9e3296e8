#include "model/saved/stream.hpp"

#include <cstring>
#include <vector>

#include "runtime/work.hpp"

namespace gts_bbox::saved {

void Writer::section(std::span<const std::byte> bytes) {
    constexpr std::size_t most_at_once = 1 << 18;
    std::vector<Block> blocks;
    for (std::size_t size = 0; !bytes.empty(); bytes = bytes.subspan(size)) {
        size = std::min(bytes.size(), most_at_once);
        blocks.resize(blocks_for(size));
        blocks.back() = {};
        std::memcpy(blocks.data(), bytes.data(), size);
        checksum_.add(blocks);
        write_(std::as_bytes(std::span(blocks)));
        spend(blocks.size());
    }
}

void Writer::finish() {
    write_(checksum_.result().bytes);
}

void Reader::take(std::size_t count) {
    load_(taken_ + count);
    std::visit([&](auto& checksum) { checksum.add(blocks_.subspan(taken_, count)); }, checksum_);
    taken_ += count;
    spend(count / 4);
}

void Reader::finish() const {
    load_(taken_ + 1);
    const Block expected =
        std::visit([](const auto& checksum) { return checksum.result(); }, checksum_);
    require(taken_ + 1 == blocks_.size() && blocks_.back() == expected,
            "is damaged: its checksum is wrong");
}

}  // namespace gts_bbox::saved
