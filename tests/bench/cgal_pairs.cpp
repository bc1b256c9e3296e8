// CGAL's searches for intersecting pairs.
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/box_intersection_d.h>

#include "bench/cgal_surface.hpp"

namespace gts_bbox::bench {
void enter_cgal_pairs(const Scene& scene) {
    enter("box_self_pairs", "cgal", scene.boxes.size(), 0, [&](Stopwatch& watch) {
        using Box = CGAL::Box_intersection_d::Box_d<double, 3>;
        std::vector<Box> boxes;
        boxes.reserve(scene.boxes.size());
        for (Box3 box : scene.boxes) boxes.emplace_back(box.low.data(), box.high.data());
        std::vector<std::pair<std::size_t, std::size_t>> pairs;
        return watch.time([&] {
            CGAL::box_self_intersection_d(
                boxes.begin(), boxes.end(),
                [&](const Box& a, const Box& b) { pairs.emplace_back(a.id(), b.id()); },
                std::ptrdiff_t{1000});
            return static_cast<double>(pairs.size());
        });
    });
    enter("self_intersections", "cgal", scene.mesh.faces.size(), 0, [&](Stopwatch& watch) {
        const CgalSurface surface = cgal_surface_of(scene.mesh);
        std::vector<std::pair<CgalSurface::Face_index, CgalSurface::Face_index>> pairs;
        return watch.time([&] {
            CGAL::Polygon_mesh_processing::self_intersections(surface, std::back_inserter(pairs));
            return static_cast<double>(pairs.size());
        });
    });
}

}  // namespace gts_bbox::bench
