#include "runtime/buffer.hpp"

#include <sys/mman.h>

namespace gts_bbox {

void prefer_huge_pages(void* block, std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, block, bytes) != nullptr) {
        madvise(block, bytes - bytes % huge_page, MADV_HUGEPAGE);
    }
}

}  // namespace gts_bbox
