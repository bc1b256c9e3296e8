// What the environment and the CPU allow.
#pragma once

namespace gts_bbox {

/// AVX2 counts only together with FMA and BMI, which came with it.
enum class InstructionSet { baseline, avx2 };

/// The best that this CPU runs, unless GTS_BBOX_ISA=baseline. Fixed at the first call.
InstructionSet instruction_set();

const char* instruction_set_name();

/// The CPUs that the process may use, capped by GTS_BBOX_THREADS or else by OMP_NUM_THREADS.
unsigned default_thread_count();

/// Whether GTS_BBOX_FREEZE=1. Fixed at the first call.
bool freezes_every_tree();

}  // namespace gts_bbox
