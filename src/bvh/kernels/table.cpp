#include "bvh/kernels/entries.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

constinit const Kernels table = {fit_nodes,
                                 refit_inner_children,
                                 visit_near,
                                 closest_to_each,
                                 distance_to_each,
                                 closest_in_cloud,
                                 gather_points,
                                 project_each,
                                 visit_overlapping,
                                 visit_along,
                                 visit_instances_along,
                                 visit_along_one,
                                 visit_pairs,
                                 mesh_angle,
                                 boundary_angle};

}  // namespace gts_bbox::GTS_BBOX_ISA
