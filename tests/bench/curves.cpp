// Sections, intersections and unions, and opening a saved index.
#include <filesystem>

#include "bench/contenders.hpp"

namespace gts_bbox::bench {
namespace {

double length_of(const gts_bb::Curves& curves) {
    double length = 0;
    for (std::size_t i = 0; i < curves.size(); ++i) {
        const gts_bb::Curves::Curve curve = curves[i];
        for (std::size_t j = curve.closed ? 0 : 1; j < curve.size; ++j)
            length += norm(Point{curve.points[j]} -
                           Point{curve.points[(j + curve.size - 1) % curve.size]});
    }
    return length;
}

}  // namespace

void enter_curves(const Scene& scene) {
    const gts_bb::Options options = on_threads(1);
    const auto ready = on_demand([&] {
        auto index = std::make_unique<test::Index>(scene.mesh);
        std::ignore = index->measure();
        return index;
    });
    enter("section", "index", 1, 1e-9, [=, &scene](Stopwatch& watch) {
        const test::Index& index = ready();
        return length_of(watch.time([&] {
            return index.section({0, 0, 1}, scene.heights, options);
        }));
    });
    // CGAL keeps no tree between calls, so our builds are on the clock too.
    enter("intersection", "index", 1, 1e-9, [=, &scene](Stopwatch& watch) {
        return length_of(watch.time([&] {
            return test::Index(scene.mesh, options)
                .intersection(test::Index(scene.crossing, options), options);
        }));
    });
    enter("intersection", "built", 1, 1e-9, [=, &scene](Stopwatch& watch) {
        const test::Index& index = ready();
        const test::Index other(scene.crossing);
        std::ignore = other.contains({{}});
        return length_of(watch.time([&] { return index.intersection(other, options); }));
    });
    enter("union_volume", "index", 1, 1e-9, [=, &scene](Stopwatch& watch) {
        const Mesh both = test::joined(scene.mesh, scene.crossing);
        return watch.time([&] { return test::Index(both, options).measure(options).volume; });
    });
    enter("union_grid", "index", 1, 1e-9, [=, &scene](Stopwatch& watch) {
        const Mesh both = test::joined(scene.mesh, scene.crossing);
        constexpr std::size_t side = CoarseGrid::side;
        const GtsBBGrid grid = gts_bb::grid(scene.coarse_grid.box.low, scene.coarse_grid.spacing(),
                                            {side, side, side});
        return sum_of_finite(watch.time([&] {
            return test::Index(both, options).signed_distance_grid(grid, test::inf, options);
        }));
    });
    enter("index_build", "surface", scene.mesh.faces.size(), 0, [=, &scene](Stopwatch& watch) {
        const test::Index index(scene.mesh);
        std::ignore = index.contains({{}});
        std::ignore = watch.time([&] { return index.measure(options); });
        return static_cast<double>(index.size());
    });
    enter("index_build", "open", scene.mesh.faces.size(), 0, [=](Stopwatch& watch) {
        const std::string path =
            std::filesystem::temp_directory_path() / ("bench-" + std::to_string(getpid()));
        ready().save(path);
        const std::size_t size =
            watch.time([&] { return gts_bb::Index::open(path, options); }).size();
        std::filesystem::remove(path);
        return static_cast<double>(size);
    });
}

}  // namespace gts_bbox::bench
