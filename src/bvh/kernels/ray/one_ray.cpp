#include "bvh/kernels/ray/one_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <Shape shape>
[[gnu::noinline, gnu::flatten]] void visit_along_one(const Bvh& bvh, const Ray& ray,
                                                     double thickness, Kernels::RayVisitor visit) {
    RayProbe<shape> probe;
    probe.start(bvh, ray, local_ray_of(bvh.frame, ray, thickness), 0, visit, thickness);
    const Node& root = bvh.nodes[bvh.root()];
    NearestFirst(bvh, probe).search(root, root.used_lanes);
    probe.finish();
}

[[gnu::flatten]] void visit_along_one(const Bvh& bvh, const Ray& ray, double thickness,
                                      Kernels::RayVisitor visit) {
    if (bvh.size == 0 || ray.head == ray.tail) return;
    if (bvh.shape == Shape::box) return visit_along_one<Shape::box>(bvh, ray, thickness, visit);
    visit_along_one<Shape::triangle>(bvh, ray, thickness, visit);
}

}  // namespace gts_bbox::GTS_BBOX_ISA
