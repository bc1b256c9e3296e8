#include <link.h>
#include <sys/mman.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <string>

#include "runtime/system.hpp"
#include "runtime/system/cgroup.hpp"
#include "runtime/system/openmp.hpp"
#include "runtime/system/posix.hpp"

namespace gts_bbox::system {
namespace {

/// At least as much as glibc takes out of a new thread's stack, which is fixed when the program
/// starts.
std::size_t thread_local_bytes() {
    static constinit std::atomic<std::size_t> known;
    if (known == 0) {
        std::size_t sum = 0;
        const auto add = [](dl_phdr_info* library, std::size_t, void* data) {
            for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
                if (segment.p_type == PT_TLS)
                    *static_cast<std::size_t*>(data) += segment.p_memsz + segment.p_align;
            }
            return 0;
        };
        dl_iterate_phdr(add, &sum);
        known = sum;
    }
    return known;
}

/// What `get(buffer, size)` reads of an extended attribute. Empty if there is none.
template <class Get>
std::string attribute_by(Get get) {
    std::string value(std::size_t{1} << 16, 0);  // the most that Linux allows
    const ssize_t size = get(value.data(), value.size());
    value.resize(size < 0 && (errno == ENODATA || errno == ENOTSUP) ? 0 : checked(size));
    return value;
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
    CpuMask mask{};
    if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return 1;
    add_cpus_of_openmp(mask);
    return std::min<unsigned>(CPU_COUNT_S(sizeof mask, mask.data()), quota);
}

void equip(pthread_attr_t& attributes, std::size_t stack_bytes) {
    pthread_attr_setstacksize(&attributes, stack_bytes + thread_local_bytes());
#ifdef __GLIBC__
    CpuMask mask{};
    if (sched_getaffinity(0, sizeof mask, mask.data()) == 0 && add_cpus_of_openmp(mask))
        pthread_attr_setaffinity_np(&attributes, sizeof mask, mask.data());
#endif
}

void copy_access_lists(const char* original, int descriptor) {
    for (const char* name :
         {"system.posix_acl_access", "system.nfs4_acl", "security.selinux", "security.SMACK64"}) {
        const std::string wanted = attribute_by(
            [&](char* buffer, std::size_t size) { return getxattr(original, name, buffer, size); });
        const std::string inherited = attribute_by([&](char* buffer, std::size_t size) {
            return fgetxattr(descriptor, name, buffer, size);
        });
        if (wanted == inherited) continue;
        checked(wanted.empty() ? fremovexattr(descriptor, name)
                               : fsetxattr(descriptor, name, wanted.data(), wanted.size(), 0),
                "its access control list cannot be kept");
    }
}

int flush_to_disk(int descriptor) {
    return fsync(descriptor);
}

}  // namespace gts_bbox::system
