// Compiled once for each instruction set. The build hides every symbol here but the table.
#include "bvh/kernels/boundary_angle.hpp"
#include "bvh/kernels/closest_turns.hpp"
#include "bvh/kernels/fit.hpp"
#include "bvh/kernels/overlap.hpp"
#include "bvh/kernels/pairs.hpp"
#include "bvh/kernels/ray_turns.hpp"
#include "bvh/kernels/winding.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

constinit const Kernels table = {
    fit_nodes,         refit_inner_children, visit_near,  closest_to_each,   project_each,
    visit_overlapping, visit_along,          visit_pairs, total_solid_angle, boundary_angle};

}  // namespace gts_bbox::GTS_BBOX_ISA
