#include <fcntl.h>
#include <sys/acl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "runtime/system.hpp"
#include "runtime/system/posix.hpp"

namespace gts_bbox::system {

void prefer_huge_pages(void*, std::size_t) {}

unsigned usable_cpus() {
    return std::max(std::thread::hardware_concurrency(), 1U);
}

void equip(pthread_attr_t& attributes, std::size_t stack_bytes) {
    pthread_attr_setstacksize(&attributes, stack_bytes);
}

void copy_access_lists(const char* original, int descriptor) {
    using List = std::unique_ptr<std::remove_pointer_t<acl_t>, decltype(&acl_free)>;
    List list(acl_get_file(original, ACL_TYPE_EXTENDED), acl_free);
    if (list == nullptr) {
        checked(errno == ENOENT || errno == ENOTSUP ? 0 : -1);
        // The draft may have inherited one from its folder.
        if (List(acl_get_fd_np(descriptor, ACL_TYPE_EXTENDED), acl_free) == nullptr) return;
        list.reset(acl_init(0));
    }
    checked(acl_set_fd_np(descriptor, list.get(), ACL_TYPE_EXTENDED),
            "its access control list cannot be kept");
}

// Plain fsync leaves the bytes in the drive's cache, but it is all that a network volume has.
int flush_to_disk(int descriptor) {
    if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
    return errno == ENOTSUP || errno == ENOTTY ? fsync(descriptor) : -1;
}

}  // namespace gts_bbox::system
