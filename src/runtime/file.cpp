#include "runtime/file.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>

namespace gts_bbox::system {

std::string draft_name() {
    static constinit std::atomic<unsigned> drafts;
    // The time sets it apart from the drafts of other hosts, and of killed processes.
    return ".gts-bbox-" + std::to_string(getpid()) + "-" + std::to_string(drafts++) + "-" +
           std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace gts_bbox::system
