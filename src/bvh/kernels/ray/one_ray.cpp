#include "bvh/kernels/ray/one_ray.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

[[gnu::noinline, gnu::flatten]] void measure_each(const Casting& casting, const Bvh& bvh,
                                                  Tracer& tracer) {
    for (const Slot slot : bvh.slots()) {
        spend(1);
        tracer.measure(casting, tracer.target(slot));
    }
}

[[gnu::noinline, gnu::flatten]] void trace(const Casting& casting, Tracer& tracer) {
    const Bvh& bvh = tracer.instance != nullptr ? *tracer.instance->bvh : casting.top;
    const Course course = tracer.course();
    if (tracer.instance != nullptr && !course.is_usable()) [[unlikely]] {
        return measure_each(casting, bvh, tracer);
    }
    RayProbe<Shape::triangle>(casting, bvh, tracer, course).search_under(bvh.nodes[bvh.root()]);
}

[[gnu::noinline, gnu::flatten]] void trace_under(const Casting& casting, const Bvh& bvh,
                                                 const Node& node, Tracer& tracer) {
    const Course course = tracer.course();
    if (bvh.shape == Shape::box) {
        RayProbe<Shape::box>(casting, bvh, tracer, course).search_under(node);
    } else {
        RayProbe<Shape::triangle>(casting, bvh, tracer, course).search_under(node);
    }
}

[[gnu::flatten]] void visit_along_one(const Bvh& bvh, const Instance* instance,
                                      const RaySearch& search, std::size_t row, double t_max,
                                      Kernels::RayVisitor visit) {
    const Ray& ray = search.rays[row];
    if (bvh.size == 0 || ray.head == ray.tail) return;
    const Casting casting{bvh, nullptr, search, visit};
    Tracer tracer(ray, row, t_max, instance);
    trace(casting, tracer);
    if (tracer.sure().slot != no_slot) tracer.measure(casting, tracer.sure());
}

}  // namespace gts_bbox::GTS_BBOX_ISA
