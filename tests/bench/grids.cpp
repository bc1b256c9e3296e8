// Grids, beside point queries at the same cells.
#include "bench/contenders.hpp"

namespace gts_bbox::bench {
namespace {

void enter_surface_voxels(const Contender& contender, const Scene& scene) {
    constexpr std::size_t side = 2 * Scene::grid_side;
    const Point step = 0.5 * Point{scene.cell_size, scene.cell_size, scene.cell_size};
    const GtsBBGrid grid = gts_bb::grid(scene.grid_origin, step, {side, side, side});
    contender.enter<std::uint8_t>(
        "grid_surface", side * side * side, 0, [=](auto index, auto options, auto touched) {
            return gts_bb_index_overlap_grid(index, &grid, options, touched);
        });
    enter("grid_surface", "boxes", side * side * side, 0, [=, &scene](Stopwatch& watch) {
        const GtsBBIndex* index = &contender.index();
        std::vector<Box3> slab(side * side);
        double touched = 0;
        for (std::size_t x = 0; x < side; ++x) {
            for (std::size_t i = 0; i < slab.size(); ++i) {
                const Point centre =
                    scene.grid_origin +
                    step[0] * vec_cast<double>(Vec3<std::size_t>{x, i / side, i % side});
                slab[i] = {centre - 0.5 * step, centre + 0.5 * step};
            }
            GtsBBList* found = nullptr;
            test::check(watch.time([&] {
                return gts_bb_index_overlap(index, test::Rows(slab), GTS_BB_TEST_EXACT,
                                            &contender.options, &found);
            }));
            const gts_bb::List list(found);
            for (std::size_t i = 0; i < slab.size(); ++i) touched += list[i].size > 0 ? 1 : 0;
        }
        return touched;
    });
}

}  // namespace

void enter_grids(const Scene& scene) {
    constexpr std::size_t side = Scene::grid_side;
    constexpr std::size_t count = side * side * side;
    const double step = scene.cell_size;
    const GtsBBGrid grid = gts_bb::grid(scene.grid_origin, {step, step, step}, {side, side, side});
    const auto cells = std::make_shared<Points>();
    for (std::size_t i = 0; i < count; ++i) {
        cells->push_back(
            scene.grid_origin +
            step * vec_cast<double>(Vec3<std::size_t>{i / side / side, i / side % side, i % side}));
    }
    const Contender lines = contenders(scene.mesh)[0];
    Contender points = lines;
    points.name = "points";

    lines.enter<std::uint8_t>("grid_occupancy", count, 0,
                              [=](auto index, auto options, auto inside) {
                                  return gts_bb_index_contains_grid(index, &grid, options, inside);
                              });
    points.enter<std::uint8_t>(
        "grid_occupancy", count, 0, [=](auto index, auto options, auto inside) {
            return gts_bb_index_contains(index, test::Rows(*cells), options, inside);
        });
    const double band = Scene::band_cells * step;
    for (const double limit : {band, test::inf}) {
        const char* workload = limit == band ? "grid_band" : "grid_field";
        lines.enter(workload, count, 0, [=](auto index, auto options, double* distances) {
            return gts_bb_index_signed_distance_grid(index, &grid, limit, GTS_BB_DOUBLE, options,
                                                     distances);
        });
        for (Contender each : contenders(scene.mesh)) {
            if (each.options.threads > 1) continue;
            if (each.library == nullptr) each.name = "points";
            each.enter(workload, count, 0, [=](auto index, auto options, double* distances) {
                return GTS_BBOX_FUNCTION(each, signed_distance)(index, test::Rows(*cells), limit,
                                                                options, distances, nullptr,
                                                                nullptr, nullptr);
            });
        }
    }
    enter_surface_voxels(lines, scene);
    enter("level_set", "index", count, 1e-2, [=, &scene](Stopwatch& watch) {
        const std::vector<float> distances = watch.time([&] {
            return test::Index(scene.mesh, lines.options)
                .signed_distance_grid<float>(grid, band, lines.options);
        });
        return std::accumulate(distances.begin(), distances.end(), 0.0, [](double sum, float x) {
            return sum + (std::isinf(x) ? 0 : abs(x));
        });
    });
}

}  // namespace gts_bbox::bench
