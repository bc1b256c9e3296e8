#include "bvh/kernels/ray/one_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

[[gnu::flatten]] void visit_along_one(const Bvh& bvh, const Ray& ray, double thickness,
                                      Kernels::RayVisitor visit) {
    if (bvh.size == 0 || ray.head == ray.tail) return;
    RayProbe probe;
    probe.start(bvh, ray, local_ray_of(bvh.frame, ray, thickness), 0, visit, thickness);
    const Node& root = bvh.nodes[bvh.root()];
    NearestFirst(bvh, probe).search(root, root.used_lanes);
    probe.finish();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
