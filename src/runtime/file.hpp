// Reading and replacing files. Paths are in UTF-8, and a failure throws std::system_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "runtime/function_ref.hpp"

namespace gts_bbox::system {

/// The system's own for an open file.
struct Handle;

class InputFile {
public:
    explicit InputFile(const char* path);
    ~InputFile();

    /// As it was when it was opened.
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Reads on. Returns false if the file ends before `bytes` are full.
    bool read(std::span<std::byte> bytes);
    /// Its bytes, in pages that processes share and that outlive this. Null if there are none.
    [[nodiscard]] std::shared_ptr<const std::byte> map() const;

private:
    std::unique_ptr<Handle> handle_;
    std::size_t size_ = 0;
};

/// Gives the file that `path` leads to the bytes that `produce` writes, and returns once they are
/// on the disk. Whatever fails, the file has those or its old ones, and the same people may read
/// and write it. It refuses a file that is read-only, or whose owner it could not keep.
using Write = FunctionRef<void(std::span<const std::byte>)>;
void replace_file(const char* path, FunctionRef<void(Write)> produce);

/// A name for the new file until it replaces the old. It is short, since theirs may be as long as a
/// name can be.
std::string draft_name();

}  // namespace gts_bbox::system
