// The bytes of a saved index: sections that each fill whole blocks, and then a checksum.
#pragma once

#include "model/saved/checksum.hpp"
#include "runtime/file.hpp"

namespace gts_bbox::saved {

/// Thrown for a file that cannot be opened.
struct BadFile {
    const char* cause;
};

inline void require(bool condition,
                    const char* cause = "is damaged: its contents do not fit together") {
    if (!condition) throw BadFile{cause};
}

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
    Xxh64 checksum_;
};

/// It goes through memory once: a section is loaded and checked in pieces, while they are in the
/// cache.
class Reader {
public:
    /// `load(count)` sees to it that the first `count` blocks are there.
    using Load = FunctionRef<void(std::size_t count)>;

    Reader(std::span<const Block> blocks, Checksum checksum, Load load)
        : blocks_(blocks), checksum_(checksum), load_(load) {}

    template <class T, class Check>
    std::span<const T> section(std::uint64_t count, Check check) {
        require(count <= (blocks_.size() - taken_ - 1) * block_size / sizeof(T));
        const std::span values(reinterpret_cast<const T*>(&blocks_[taken_]),
                               static_cast<std::size_t>(count));
        // Each piece but the last is whole blocks.
        constexpr std::size_t per_piece =
            std::max<std::size_t>(piece_bytes / sizeof(T) / block_size, 1) * block_size;
        for (std::size_t first = 0; first < values.size(); first += per_piece) {
            const std::span piece =
                values.subspan(first, std::min(per_piece, values.size() - first));
            take(blocks_for(piece.size_bytes()));
            check(piece);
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
    static constexpr std::size_t piece_bytes = 16384;

    void take(std::size_t count);

    std::span<const Block> blocks_;
    std::size_t taken_ = 0;
    Checksum checksum_;
    Load load_;
};

}  // namespace gts_bbox::saved
