// What Linux and macOS each do in their own way.
#pragma once

#include <pthread.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

namespace gts_bbox::system {

/// Gives a thread that is about to start that much stack for its own use, and all of the process's
/// CPUs.
void equip(pthread_attr_t& attributes, std::size_t stack_bytes);

/// Gives an open file the access control lists of the one at `original`, and no others.
void copy_access_lists(const char* original, int descriptor);

/// Returns, as `fsync` does, once a file or a folder would survive a power failure.
int flush_to_disk(int descriptor);

/// For the result of a system call.
template <class Result>
Result checked(Result result, const char* step = "") {
    if (result < 0) throw std::system_error(errno, std::generic_category(), step);
    return result;
}

}  // namespace gts_bbox::system
