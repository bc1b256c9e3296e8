// What differs between operating systems, apart from files. runtime/system/ has the code for each.
#pragma once

#include <pthread.h>

#include <cstddef>

namespace gts_bbox::system {

/// Asks for huge pages behind a large block, which is then faster to fill and to read at random.
void prefer_huge_pages(void* block, std::size_t bytes);

/// How many threads this process can keep busy.
unsigned usable_cpus();

/// Starts a thread that may run on all of the process's CPUs, and that leaves the program's signals
/// to its own threads. Returns false if it cannot.
bool start_helper(pthread_t& thread, void* (*work)(void*), void* data);

/// Has each later `fork` call these on the thread that forks. Either may be null.
void on_fork(void (*before)(), void (*in_child)());

}  // namespace gts_bbox::system
