#pragma once

#include <sched.h>

#include <array>

namespace gts_bbox::system {

using CpuMask = std::array<cpu_set_t, 8>;  // the kernel refuses a mask smaller than its own

/// OpenMP can bind each of the program's threads to one CPU, and it alone then knows which ones the
/// process was given. This adds those to `mask`, which is the calling thread's, and returns whether
/// there were any.
bool add_cpus_of_openmp(CpuMask& mask);

}  // namespace gts_bbox::system
