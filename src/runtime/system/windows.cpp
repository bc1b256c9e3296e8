#include <windows.h>

#include <atomic>
#include <bit>

#include "runtime/system.hpp"

namespace gts_bbox::system {
namespace {

/// The CPUs that the process was confined to, or 0. A mask speaks of one group of up to 64 only, so
/// one that names all of its group confines nothing.
DWORD_PTR confining_mask() {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    return own == all ? 0 : own;
}

/// Before Windows 11, a thread stays in the group where it starts. Each group gets helpers in
/// proportion to its CPUs.
void move_to_next_group(pthread_t thread) {
    static constinit std::atomic<DWORD> helpers;
    DWORD cpu = helpers++ % GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    GROUP_AFFINITY affinity{};
    while (cpu >= GetActiveProcessorCount(affinity.Group))
        cpu -= GetActiveProcessorCount(affinity.Group++);
    affinity.Mask =
        ~KAFFINITY{0} >> (8 * sizeof affinity.Mask - GetActiveProcessorCount(affinity.Group));
    SetThreadGroupAffinity(pthread_gethandle(thread), &affinity, nullptr);
}

}  // namespace

void prefer_huge_pages(void*, std::size_t) {}

unsigned usable_cpus() {
    const DWORD_PTR mask = confining_mask();
    return mask != 0 ? std::popcount(mask) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

bool start_helper(pthread_t& thread, void* (*work)(void*), void* data) {
    if (pthread_create(&thread, nullptr, work, data) != 0) return false;
    if (GetActiveProcessorGroupCount() > 1 && confining_mask() == 0) move_to_next_group(thread);
    return true;
}

void on_fork(void (*)(), void (*)()) {}

}  // namespace gts_bbox::system
