// The index API, with whole batches in random order.
#include "support/index.hpp"

#include <future>
#include <numeric>

#include "bench/workloads.hpp"

namespace gts_bbox::bench {

using namespace test;

namespace {

/// What the machine gives two threads that share nothing.
void enter_control(std::size_t count) {
    const auto half = [count] {
        std::array<double, 16> values{};
        std::iota(values.begin(), values.end(), 0);
        for (std::size_t i = 0; i < 40 * count; ++i) {
            for (double& value : values) value = 0.5 * value + 1;
        }
        return std::accumulate(values.begin(), values.end(), 0.0);
    };
    for (const std::launch policy : {std::launch::deferred, std::launch::async}) {
        const char* name = policy == std::launch::deferred ? "index" : "index_2_threads";
        enter("plain_arithmetic", name, count, 0, [=](Stopwatch& watch) {
            return watch.time([&] {
                std::future<double> other_half = std::async(policy, half);
                const double own_half = half();
                return own_half + other_half.get();
            });
        });
    }
}

}  // namespace

void enter_index(const Scene& scene) {
    const auto index = on_demand([&] { return std::make_unique<Index>(scene.mesh); });
    const std::size_t faces = scene.mesh.faces.size();
    const std::size_t count = scene.volume.size();

    enter("index_build", "refit", faces, 0, [&, index](Stopwatch& watch) {
        const Index& built = index();
        GtsBBOptions options = GTS_BB_OPTIONS_INIT;
        options.threads = 1;
        check(watch.time(
            [&] { return gts_bb_index_refit(built, Rows(scene.mesh.vertices), &options); }));
        return static_cast<double>(gts_bb_index_count(built));
    });

    enter_control(count);
    for (const std::uint32_t threads : {1, 2}) {
        const std::string name = threads == 1 ? "index" : "index_2_threads";
        GtsBBOptions options = GTS_BB_OPTIONS_INIT;
        options.threads = threads;
        enter("index_build", name, faces, 0, [=, &scene](Stopwatch& watch) {
            return static_cast<double>(
                gts_bb_index_count(watch.time([&] { return Index(scene.mesh, options); })));
        });
        for (const std::vector<Point>* points : {&scene.volume, &scene.near}) {
            const char* workload = points == &scene.volume ? "closest_volume" : "closest_near";
            enter(workload, name, count, 1e-9, [=](Stopwatch& watch) {
                const Index& built = index();
                Answers out(count);
                check(watch.time([&] {
                    return gts_bb_index_closest(built, Rows(*points), inf, &options,
                                                out.values.data(), out.ids.data(), flat(out.points),
                                                nullptr);
                }));
                return std::accumulate(out.values.begin(), out.values.end(), 0.0);
            });
        }
        enter("first_hit", name, count, 1e-3, [=, &scene](Stopwatch& watch) {
            const Index& built = index();
            const GtsBBRays rays = gts_bb_rays(Rows(scene.volume), Rows(scene.directions));
            Answers out(count);
            check(watch.time([&] {
                return gts_bb_index_first_hit(built, &rays, &options, out.values.data(),
                                              out.ids.data(), nullptr);
            }));
            return std::accumulate(out.values.begin(), out.values.end(), 0.0,
                                   [](double sum, double t) { return sum + (t < inf ? t : 0); });
        });
        enter("inside", name, count, 0, [=, &scene](Stopwatch& watch) {
            const Index& built = index();
            if (!built.is_closed()) throw std::runtime_error("the mesh is not closed");
            std::vector<std::uint8_t> inside(count);
            check(watch.time([&] {
                return gts_bb_index_contains(built, Rows(scene.volume), &options, inside.data());
            }));
            return std::accumulate(inside.begin(), inside.end(), 0.0);
        });
    }
}

}  // namespace gts_bbox::bench
