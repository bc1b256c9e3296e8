#include "bvh/kernels.hpp"

#include "runtime/settings.hpp"

namespace gts_bbox {

const Kernels& kernels() {
#ifdef __x86_64__
    if (instruction_set() == InstructionSet::avx2) return avx2::table;
#endif
    return baseline::table;
}

}  // namespace gts_bbox
