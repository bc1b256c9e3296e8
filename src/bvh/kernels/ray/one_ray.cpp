#include "bvh/kernels/ray/one_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

[[gnu::noinline, gnu::flatten]] void try_each_packet(const Bvh& bvh, Tracer& tracer,
                                                     const Kernels::RayVisitor& visit) {
    for (std::size_t packet = 0; packet < bvh.packet_places.size(); ++packet) {
        spend(packet_width);
        tracer.visit_hits(bvh, packet, ~0U, visit);
    }
}

[[gnu::noinline, gnu::flatten]] void trace(const Bvh& bvh, Tracer& tracer,
                                           const Kernels::RayVisitor& visit) {
    const Ray& ray = *tracer.ray;
    Line line;
    if (tracer.instance == nullptr) {
        line.set(ray);
    } else if (!line.set(ray, *tracer.instance)) [[unlikely]] {
        return try_each_packet(bvh, tracer, visit);
    }
    RayProbe<Shape::triangle>(bvh, tracer, line, line.in(bvh.frame, ray.t_min, tracer.t_max), visit)
        .search_under(bvh.nodes[bvh.root()]);
}

[[gnu::flatten]] void visit_along_one(const Bvh& bvh, const Instance* instance, const Ray& ray,
                                      double t_max, Kernels::RayVisitor visit) {
    Tracer tracer{&ray, 0, instance, t_max};
    if (bvh.size > 0 && ray.head != ray.tail) trace(bvh, tracer, visit);
}

}  // namespace gts_bbox::GTS_BBOX_ISA
