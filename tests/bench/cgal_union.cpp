// CGAL's union of two meshes that overlap, followed by its volume or by signed distances.
#include <CGAL/Polygon_mesh_processing/corefinement.h>
#include <CGAL/Polygon_mesh_processing/measure.h>
#include <CGAL/Side_of_triangle_mesh.h>

#include "bench/cgal_surface.hpp"

namespace gts_bbox::bench {
namespace {

namespace meshes = CGAL::Polygon_mesh_processing;

double sum_of_signed_distances(const CgalSurface& surface, const Points& points) {
    using Primitive = CGAL::AABB_face_graph_triangle_primitive<CgalSurface>;
    CGAL::AABB_tree<CGAL::AABB_traits<CGAL::Epick, Primitive>> tree(surface.faces().begin(),
                                                                    surface.faces().end(), surface);
    tree.accelerate_distance_queries();
    const CGAL::Side_of_triangle_mesh<CgalSurface, CGAL::Epick> side_of(tree);
    double sum = 0;
    for (const auto& [x, y, z] : std::vector<std::array<double, 3>>(points.begin(), points.end())) {
        const CGAL::Epick::Point_3 p(x, y, z);
        sum += (side_of(p) == CGAL::ON_BOUNDED_SIDE ? -1 : 1) * std::sqrt(tree.squared_distance(p));
    }
    return sum;
}

}  // namespace

void enter_cgal_union(const Scene& scene) {
    const auto after_union = [&](const char* workload, auto query) {
        enter(workload, "cgal", 1, 1e-9, [&scene, query](Stopwatch& watch) {
            CgalSurface a = cgal_surface_of(scene.mesh);
            CgalSurface b = cgal_surface_of(scene.crossing);
            return watch.time([&] {
                meshes::corefine_and_compute_union(a, b, a);
                return query(a);
            });
        });
    };
    after_union("union_volume", [](const CgalSurface& both) { return meshes::volume(both); });
    after_union("union_grid", [&](const CgalSurface& both) {
        return sum_of_signed_distances(both, scene.coarse_grid.points());
    });
}

}  // namespace gts_bbox::bench
