// CGAL's AABB tree with its fastest kernel, and its search tree for distance queries.
#include <CGAL/AABB_tree.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/spatial_sort.h>
#if __has_include(<CGAL/AABB_traits_3.h>)
#include <CGAL/AABB_traits_3.h>
#include <CGAL/AABB_triangle_primitive_3.h>
#define CGAL_3D(name) CGAL::name##_3
#else
#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_triangle_primitive.h>
#define CGAL_3D(name) CGAL::name
#endif

#include "bench/workloads.hpp"

namespace gts_bbox::bench {
namespace {

using Kernel = CGAL::Simple_cartesian<double>;
using Triangles = std::vector<Kernel::Triangle_3>;
using Primitive = CGAL_3D(AABB_triangle_primitive)<Kernel, Triangles::const_iterator>;
using Tree = CGAL::AABB_tree < CGAL_3D(AABB_traits) < Kernel, Primitive >> ;

Kernel::Point_3 convert(const Point& p) {
    return {p[0], p[1], p[2]};
}

std::unique_ptr<Tree> build(const Triangles& triangles) {
    auto tree = std::make_unique<Tree>(triangles.begin(), triangles.end());
    tree->build();
    tree->accelerate_distance_queries();
    return tree;
}

}  // namespace

void enter_cgal(const Scene& scene) {
    const auto triangles = on_demand([&] {
        auto all = std::make_unique<Triangles>();
        for (std::size_t id = 0; id < scene.mesh.faces.size(); ++id) {
            const auto [a, b, c] = scene.mesh.triangle(id);
            all->emplace_back(convert(a), convert(b), convert(c));
        }
        return all;
    });
    const auto tree = on_demand([=] { return build(triangles()); });

    enter("index_build", "cgal", scene.mesh.faces.size(), 0, [=](Stopwatch& watch) {
        const Triangles& input = triangles();
        return static_cast<double>(watch.time([&] { return build(input); })->size());
    });
    for (const bool is_sorted : {false, true}) {
        for (const std::vector<Point>* points : {&scene.volume, &scene.near}) {
            const char* workload = points == &scene.volume ? "closest_volume" : "closest_near";
            enter(workload, is_sorted ? "cgal_sorted" : "cgal", points->size(), 1e-9,
                  [=](Stopwatch& watch) {
                      const Tree& built = tree();
                      std::vector<Kernel::Point_3> queries;
                      std::transform(points->begin(), points->end(), std::back_inserter(queries),
                                     convert);
                      return watch.time([&] {
                          if (is_sorted) CGAL::spatial_sort(queries.begin(), queries.end());
                          double sum = 0;
                          for (const auto& p : queries) sum += std::sqrt(built.squared_distance(p));
                          return sum;
                      });
                  });
        }
    }
}

}  // namespace gts_bbox::bench
