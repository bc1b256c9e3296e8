#include "runtime/system/openmp.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>

namespace gts_bbox::system {
namespace {

bool is_binding_asked_for() {
    return std::ranges::any_of(
        std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"},
        [](const char* name) { return std::getenv(name) != nullptr; });
}

/// A loaded library that may be an OpenMP run time. Wheels rename theirs, as in libgomp-a34b.so.1.
struct Candidate {
    std::size_t to_pass_over;
    std::array<char, PATH_MAX> path;

    bool find() {
        const auto consider = [](dl_phdr_info* library, std::size_t, void* data) {
            auto& own = *static_cast<Candidate*>(data);
            const char* name = std::strrchr(library->dlpi_name, '/');
            if (name == nullptr || std::strstr(name, "omp") == nullptr || own.to_pass_over-- > 0)
                return 0;
            std::snprintf(own.path.data(), own.path.size(), "%s", library->dlpi_name);
            return 1;
        };
        return dl_iterate_phdr(consider, this) != 0;
    }
};

bool add_places_of(const char* path, CpuMask& mask) {
    const std::unique_ptr<void, int (*)(void*)> library(dlopen(path, RTLD_LAZY | RTLD_NOLOAD),
                                                        dlclose);
    if (library == nullptr) return false;
    const auto places = reinterpret_cast<int (*)()>(dlsym(library.get(), "omp_get_num_places"));
    const auto count =
        reinterpret_cast<int (*)(int)>(dlsym(library.get(), "omp_get_place_num_procs"));
    const auto list =
        reinterpret_cast<void (*)(int, int*)>(dlsym(library.get(), "omp_get_place_proc_ids"));
    if (places == nullptr || count == nullptr || list == nullptr) return false;
    for (int place = 0; place < places(); ++place) {
        std::array<int, CPU_SETSIZE> cpus{};
        if (count(place) > CPU_SETSIZE) continue;
        list(place, cpus.data());
        for (const int cpu : std::span(cpus).first(count(place)))
            CPU_SET_S(cpu, sizeof mask, mask.data());
    }
    return places() > 0;
}

}  // namespace

bool add_cpus_of_openmp(CpuMask& mask) {
    if (!is_binding_asked_for() ||
        CPU_COUNT_S(sizeof mask, mask.data()) >= sysconf(_SC_NPROCESSORS_ONLN)) {
        return false;
    }
    const CpuMask own = mask;
    bool has_places = false;
    // Each is opened outside the search, which holds one of the loader's locks.
    for (std::size_t turn = 0;; ++turn) {
        Candidate candidate{turn, {}};
        if (!candidate.find()) break;
        has_places = add_places_of(candidate.path.data(), mask) || has_places;
    }
    // The first question starts LLVM's run time, which then binds the thread that asked.
    if (has_places) sched_setaffinity(0, sizeof own, own.data());
    return has_places;
}

}  // namespace gts_bbox::system
