// The index API's queries of tree against tree.
#include "bench/contenders.hpp"

namespace gts_bbox::bench {
namespace {

using namespace test;

void enter_self_pairs(const char* workload, std::size_t count, GtsBBTest test,
                      const std::function<Index()>& build) {
    enter(workload, "index", count, 0, [=](Stopwatch& watch) {
        const gts_bb::List pairs =
            watch.time([&] { return build().plain().self_pairs(test, on_threads(1)); });
        return static_cast<double>(pairs[count - 1].end() - pairs[0].begin());
    });
}

}  // namespace

void enter_collisions(const Scene& scene) {
    const Contender contender = contenders(scene.mesh)[0];
    for (const PoseSet& set : scene.poses) {
        const auto poses = std::make_shared<PoseArray>(set.poses);
        contender.enter<std::uint8_t>(
            "collides_" + set.name, set.poses.size(), 0, [=](auto index, auto, auto collides) {
                for (std::size_t i = 0; i < poses->matrices.count; ++i) {
                    const auto one = gts_bb::Poses::of_3x4(
                        GtsBBArray{&poses->numbers[12 * i], 1, 0, GTS_BB_DOUBLE});
                    gts_bb_index_collides(index, index, &one, 0, nullptr, collides + i);
                }
                return GTS_BB_OK;
            });
        contender.enter("clearance_" + set.name, set.poses.size(), 1e-9,
                        [=](auto index, auto options, double* distances) {
                            return gts_bb_index_clearance(index, index, poses.get(), inf, options,
                                                          distances, nullptr, nullptr, nullptr,
                                                          nullptr);
                        });
    }
    const auto colliding = std::make_shared<PoseArray>(scene.poses[2].poses);
    Contender by_distance = contender;
    by_distance.name = "clearance";
    by_distance.enter("collides_colliding", colliding->matrices.count, 0,
                      [=](auto index, auto options, double* distances) {
                          const GtsBBStatus status =
                              gts_bb_index_clearance(index, index, colliding.get(), inf, options,
                                                     distances, nullptr, nullptr, nullptr, nullptr);
                          std::transform(distances, distances + colliding->matrices.count,
                                         distances, [](double gap) { return gap == 0 ? 1 : 0; });
                          return status;
                      });
    enter_self_pairs("box_self_pairs", scene.boxes.size(), GTS_BB_TEST_BOXES,
                     [&] { return Index(Index::from_boxes(Rows(scene.boxes), on_threads(1))); });
    enter_self_pairs("self_intersections", scene.mesh.faces.size(), GTS_BB_TEST_EXACT,
                     [&] { return Index(scene.mesh, on_threads(1)); });
}

}  // namespace gts_bbox::bench
