// All that differs between operating systems. runtime/system/ has a file for each.
#pragma once

#include <pthread.h>

#include <cstddef>
#include <memory>
#include <span>

#include "runtime/function_ref.hpp"

namespace gts_bbox::system {

/// Asks for huge pages behind a large block, which is then faster to fill and to read at random.
void prefer_huge_pages(void* block, std::size_t bytes);

/// How many threads this process can keep busy.
unsigned usable_cpus();

/// Starts a thread that may run on all of the process's CPUs, and that leaves the program's signals
/// to its own threads. Returns false if it cannot.
bool start_helper(pthread_t& thread, void* (*work)(void*), void* data);

// The next two take paths in UTF-8, and throw std::system_error.

/// The bytes of a file, in pages that processes share. The file may be replaced meanwhile.
struct Mapping {
    std::shared_ptr<const std::byte> data;
    std::size_t size = 0;
};
Mapping map_file(const char* path);

/// Gives `path` the bytes that `produce` writes. Whatever fails, it has those or its old ones.
using Write = FunctionRef<void(std::span<const std::byte>)>;
void replace_file(const char* path, FunctionRef<void(Write)> produce);

}  // namespace gts_bbox::system
