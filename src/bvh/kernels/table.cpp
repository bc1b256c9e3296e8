// Compiled once for each instruction set. Every entry is flattened: a shared inline function left
// out of line here could be the copy that the linker gives to baseline callers.
#include "bvh/kernels/fit.hpp"
#include "bvh/kernels/near.hpp"
#include "bvh/kernels/overlap.hpp"
#include "bvh/kernels/ray.hpp"
#include "bvh/kernels/winding.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

constinit const Kernels table = {fit_bounds, visit_near, visit_overlapping, visit_along,
                                 total_solid_angle};

}  // namespace gts_bbox::GTS_BBOX_ISA
