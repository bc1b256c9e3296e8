// Scenes of many parts.
#include "bench/contenders.hpp"

namespace gts_bbox::bench {

void enter_clashes(const Assembly& assembly) {
    const auto scene = on_demand([&] { return std::make_unique<PlacedParts>(assembly); });
    const gts_bb::Options options = on_threads(1);
    enter("clashes", "index", 1, 0, [=](Stopwatch& watch) {
        const gts_bb::Scene& built = scene().scene;
        return static_cast<double>(watch.time([&] { return built.clashes(0, options).size(); }));
    });
    enter("clashes", "moved", 1, test::inf, [=, &assembly](Stopwatch& watch) {
        gts_bb::Scene& built = scene().scene;
        // Each move is a real one, and the second puts the parts back.
        double count = 0;
        for (std::size_t first = 0; first < 100; first += 10) {
            std::vector<std::int64_t> parts;
            std::array<std::vector<Pose>, 2> poses;
            for (std::size_t part = first; part < assembly.poses.size();
                 part += assembly.poses.size() / 20) {
                parts.push_back(static_cast<std::int64_t>(part));
                poses[0].push_back(assembly.poses[part].after(test::shifted_by({0.3, 0.2, 0.1})));
                poses[1].push_back(assembly.poses[part]);
            }
            for (const std::vector<Pose>& each : poses) {
                const test::PoseArray matrices(each);
                count += static_cast<double>(watch.time([&] {
                    built.move(parts, matrices);
                    return built.clashes(parts, 0, options).size();
                }));
            }
        }
        watch.seconds /= 20;
        return count;
    });
}

void enter_rays(const Assembly& assembly) {
    const auto scene = on_demand([&] { return std::make_unique<PlacedParts>(assembly); });
    const gts_bb::Options options = on_threads(1);
    for (const RaySet& set : assembly.rays) {
        enter("scene_rays_" + set.name, "index", set.origins.size(), 1e-3,
              [=, &set](Stopwatch& watch) {
                  const gts_bb::Scene& built = scene().scene;
                  const GtsBBRays rays = gts_bb::rays(set.origins, set.directions);
                  std::vector<double> t(set.origins.size());
                  std::vector<std::int64_t> ids(t.size());
                  std::vector<std::int64_t> parts(t.size());
                  test::check(watch.time([&] {
                      return gts_bb_scene_raycast(built.get(), &rays, &options, t.data(),
                                                  ids.data(), nullptr, parts.data());
                  }));
                  return sum_of_finite(t);
              });
    }
}

}  // namespace gts_bbox::bench
