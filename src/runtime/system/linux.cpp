#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <optional>

#include "runtime/system.hpp"
#include "runtime/system/cgroup.hpp"
#include "runtime/system/posix.hpp"

namespace gts_bbox::system {
namespace {

using CpuMask = std::array<cpu_set_t, 8>;  // the kernel refuses a mask smaller than its own

/// OpenMP can bind each of the program's threads to one CPU. It alone knows which ones the process
/// was given.
std::optional<CpuMask> cpus_of_openmp() {
    if (std::ranges::none_of(std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"},
                             [](const char* name) { return std::getenv(name) != nullptr; })) {
        return {};
    }
    for (const char* name : {"libgomp.so.1", "libomp.so.5", "libomp.so", "libiomp5.so"}) {
        const std::unique_ptr<void, int (*)(void*)> library(dlopen(name, RTLD_LAZY | RTLD_NOLOAD),
                                                            dlclose);
        if (library == nullptr) continue;
        const auto places = reinterpret_cast<int (*)()>(dlsym(library.get(), "omp_get_num_places"));
        const auto count =
            reinterpret_cast<int (*)(int)>(dlsym(library.get(), "omp_get_place_num_procs"));
        const auto list =
            reinterpret_cast<void (*)(int, int*)>(dlsym(library.get(), "omp_get_place_proc_ids"));
        if (places == nullptr || places() == 0) continue;
        CpuMask mask{};
        for (int place = 0; place < places(); ++place) {
            std::array<int, CPU_SETSIZE> cpus{};
            if (count(place) > CPU_SETSIZE) return {};
            list(place, cpus.data());
            for (const int cpu : std::span(cpus).first(count(place)))
                CPU_SET_S(cpu, sizeof mask, mask.data());
        }
        return mask;
    }
    return {};
}

}  // namespace

void prefer_huge_pages(void* block, std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, block, bytes) != nullptr) {
        madvise(block, bytes - bytes % huge_page, MADV_HUGEPAGE);
    }
}

unsigned usable_cpus() {
    static constinit std::atomic<unsigned> quota;
    if (quota == 0) quota = cpu_quota();
    std::optional<CpuMask> mask = cpus_of_openmp();
    if (!mask && sched_getaffinity(0, sizeof *mask, mask.emplace().data()) != 0) return 1;
    return std::min<unsigned>(CPU_COUNT_S(sizeof *mask, mask->data()), quota);
}

void unbind([[maybe_unused]] pthread_attr_t& attributes) {
#ifdef __GLIBC__
    if (const std::optional<CpuMask> mask = cpus_of_openmp())
        pthread_attr_setaffinity_np(&attributes, sizeof *mask, mask->data());
#endif
}

}  // namespace gts_bbox::system
