#include <algorithm>
#include <thread>

#include "runtime/system.hpp"
#include "runtime/system/posix.hpp"

namespace gts_bbox::system {

void prefer_huge_pages(void*, std::size_t) {}

unsigned usable_cpus() {
    return std::max(std::thread::hardware_concurrency(), 1U);
}

void unbind(pthread_attr_t&) {}

}  // namespace gts_bbox::system
