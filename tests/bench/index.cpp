// The index API, with whole batches in random order.
#include <future>

#include "bench/contenders.hpp"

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

void enter_builds(const Contender& contender, const Mesh& mesh) {
    enter("index_build", contender.name, mesh.faces.size(), 0, [=, &mesh](Stopwatch& watch) {
        GtsBBIndex* made = nullptr;
        check(watch.time([&] {
            return GTS_BBOX_FUNCTION(contender, new_triangles)(
                Rows(mesh.vertices), Rows(mesh.faces), &contender.options, &made);
        }));
        GTS_BBOX_FUNCTION(contender, free)(made);
        return static_cast<double>(mesh.faces.size());
    });
    enter("index_build", contender.name + "_refit", mesh.faces.size(), 0,
          [=, &mesh](Stopwatch& watch) {
              GtsBBIndex* built = &contender.index();
              check(watch.time([&] {
                  return GTS_BBOX_FUNCTION(contender, refit)(built, Rows(mesh.vertices),
                                                             &contender.options);
              }));
              check(GTS_BBOX_FUNCTION(contender, is_closed)(built, nullptr));
              return static_cast<double>(mesh.faces.size());
          });
}

void enter_point_queries(const Contender& contender, const Scene& scene) {
    for (const Points* points : {&scene.volume, &scene.near}) {
        const auto others = std::make_shared<std::pair<std::vector<std::int64_t>, Points>>(
            points->size(), points->size());
        contender.enter(points == &scene.volume ? "closest_volume" : "closest_near", points->size(),
                        1e-9, [=](auto index, auto options, double* distances) {
                            return GTS_BBOX_FUNCTION(contender, closest)(
                                index, Rows(*points), inf, options, distances, others->first.data(),
                                others->second[0].data(), nullptr);
                        });
    }
    contender.enter<std::uint8_t>("inside", scene.volume.size(), 0,
                                  [=, &scene](auto index, auto options, auto inside) {
                                      return GTS_BBOX_FUNCTION(contender, contains)(
                                          index, Rows(scene.volume), options, inside);
                                  });
}

void enter_nearest(const CloudSet& set) {
    const auto cloud = on_demand([&] { return new Index(Index::of_points(set.cloud)); });
    const Contender contender{"index", on_threads(1), nullptr,
                              [=]() -> GtsBBIndex& { return *cloud().get(); }};
    for (const std::size_t k : {1, 8, 32}) {
        const auto ids = std::make_shared<std::vector<std::int64_t>>(k * set.queries.size());
        contender.enter(
            "nearest_" + std::to_string(k) + "_" + set.name, set.queries.size(), 1e-9,
            [=, &set](auto index, auto options, double* distances) {
                return gts_bb_index_nearest(index, Rows(set.queries), k, inf, options, distances,
                                            ids->data());
            },
            k);
    }
}

/// One point a call. An earlier release has only its batch function for that.
void enter_single_points(const Contender& contender, const Points& points) {
    contender.enter(
        "closest_touching", points.size(), 0, [=, &points](auto index, auto, double* distances) {
            auto* const batch = GTS_BBOX_FUNCTION(contender, closest);
            std::int64_t id = 0;
            Point nearest;
            for (const Point& p : points) {
                const GtsBBArray row{&p, 1, 0, GTS_BB_DOUBLE};
                if (contender.library != nullptr)
                    batch(index, &row, inf, nullptr, distances++, &id, nearest.data(), nullptr);
                else
                    gts_bb_index_closest_one(index, p[0], p[1], p[2], inf, distances++, &id,
                                             nearest.data(), nullptr);
            }
            return GTS_BB_OK;
        });
}

/// With a fifth of the faces gone, which makes the boundary long.
void enter_winding(const Scene& scene) {
    static Mesh sieve = scene.mesh;
    std::erase_if(sieve.faces, [turn = 0](const Face&) mutable { return ++turn % 5 == 0; });
    static const Points points(scene.near.begin(), scene.near.begin() + 20000);
    for (const Contender& contender : contenders(sieve)) {
        contender.enter("winding_with_holes", points.size(), 0.01,
                        [=](auto index, auto options, double* winding) {
                            return GTS_BBOX_FUNCTION(contender, winding_number)(index, Rows(points),
                                                                                options, winding);
                        });
    }
}

/// What the first inside test adds to a build.
void enter_preparation(const Mesh& mesh) {
    enter("index_build", "solid", mesh.faces.size(), 0, [&](Stopwatch& watch) {
        const Index index(mesh);
        watch.time([&] { return index.plain().contains(mesh.vertices[0], on_threads(1)); });
        return static_cast<double>(index.size());
    });
}

/// On an empty index, a call costs only its fixed part.
void enter_fixed_cost(const Scene& scene) {
    static const Mesh nothing;
    for (const Contender& contender : contenders(nothing)) {
        if (contender.options.threads > 1) continue;
        contender.enter(
            "empty_call", scene.volume.size(), 0, [=, &scene](auto index, auto, double* distances) {
                auto* const closest = GTS_BBOX_FUNCTION(contender, closest);
                for (const Point& point : scene.volume) {
                    const GtsBBArray row{&point, 1, 0, GTS_BB_DOUBLE};
                    closest(index, &row, inf, nullptr, distances++, nullptr, nullptr, nullptr);
                }
                return GTS_BB_OK;
            });
    }
}

}  // namespace

void enter_index(const Scene& scene) {
    for (const Contender& contender : contenders(scene.mesh)) {
        enter_builds(contender, scene.mesh);
        enter_point_queries(contender, scene);
        if (contender.options.threads == 1) enter_single_points(contender, scene.touching);
    }
    enter_control(scene.volume.size());
    for (const CloudSet& set : scene.clouds) enter_nearest(set);
    enter_winding(scene);
    enter_preparation(scene.mesh);
    enter_fixed_cost(scene);
}

}  // namespace gts_bbox::bench
