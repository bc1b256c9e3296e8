// CGAL's slicer, with its tree built beforehand, and its intersection of surfaces.
#include <CGAL/Polygon_mesh_processing/intersection.h>
#include <CGAL/Polygon_mesh_slicer.h>

#include "bench/cgal_surface.hpp"

namespace gts_bbox::bench {
namespace {

using Polylines = std::vector<std::vector<CGAL::Epick::Point_3>>;

double length_of(const Polylines& lines) {
    double length = 0;
    for (const auto& line : lines) {
        for (std::size_t i = 1; i < line.size(); ++i)
            length += std::sqrt(CGAL::squared_distance(line[i - 1], line[i]));
    }
    return length;
}

}  // namespace

void enter_cgal_curves(const Scene& scene) {
    enter("section", "cgal", 1, 1e-9, [&](Stopwatch& watch) {
        const CgalSurface surface = cgal_surface_of(scene.mesh);
        const CGAL::Polygon_mesh_slicer<CgalSurface, CGAL::Epick> slicer(surface);
        Polylines lines;
        slicer({0, 0, 1, -scene.heights[0]}, std::back_inserter(lines));
        lines.clear();
        watch.time([&] {
            for (const double height : scene.heights)
                slicer({0, 0, 1, -height}, std::back_inserter(lines));
            return 0;
        });
        return length_of(lines);
    });
    enter("intersection", "cgal", 1, 1e-9, [&](Stopwatch& watch) {
        const CgalSurface a = cgal_surface_of(scene.mesh);
        const CgalSurface b = cgal_surface_of(scene.crossing);
        Polylines lines;
        watch.time([&] {
            return CGAL::Polygon_mesh_processing::surface_intersection(a, b,
                                                                       std::back_inserter(lines));
        });
        return length_of(lines);
    });
}

}  // namespace gts_bbox::bench
