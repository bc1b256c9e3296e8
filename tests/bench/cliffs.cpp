// Awkward inputs beside their plain twins; and, for the classic API, beside libgts.
#include "support/cliffs.hpp"

#include "bench/workloads.hpp"
#include "support/libraries.hpp"

namespace gts_bbox::bench {
namespace {

using namespace test;

void enter_classic_cliff(const std::string& name, const Mesh& target, const Mesh& source) {
    const auto to = on_demand([=] { return surface_of(target); });
    const auto from = on_demand([=] { return surface_of(source); });
    for (const std::string contender : {"plain", "awkward", "frozen"}) {
        const Library& library = contender == "plain" ? stock() : ours();
        const auto tree = on_demand([=, &library] {
            auto made = std::make_unique<Tree>(library, &to());
            GtsPoint p = stack_point({});
            if (contender == "frozen") library.bb_tree_freeze(*made);
            library.bb_tree_point_distance(*made, &p, as_callback(gts_point_triangle_distance),
                                           nullptr);
            return made;
        });
        enter("cliff classic point distance: " + name + " <1", contender, 1, 0,
              [=, &library](Stopwatch& watch) {
                  GNode* root = tree();
                  return watch.time([&] {
                      double sum = 0;
                      for (std::size_t i = 0; i < source.vertices.size(); i += 4) {
                          GtsPoint p = stack_point(source.vertices[i]);
                          sum += library.bb_tree_point_distance(
                              root, &p, as_callback(gts_point_triangle_distance), nullptr);
                      }
                      return sum;
                  });
              });
        enter("cliff classic surface distance: " + name + " <1", contender, 1, 0,
              [=, &library](Stopwatch& watch) {
                  GNode* root = tree();
                  GtsSurface& surface = from();
                  return watch.time([&] {
                      GtsRange range;
                      library.bb_tree_surface_distance(
                          root, &surface, as_callback(gts_point_triangle_distance), 0.5, &range);
                      return range.sum;
                  });
              });
    }
}

}  // namespace

void enter_cliffs(const Scene& scene) {
    for (const Cliff& cliff : cliffs(scene.mesh, scene.volume.size())) {
        for (const bool is_awkward : {false, true}) {
            const auto queries =
                on_demand([=] { return std::make_unique<Queries>(cliff.prepare(is_awkward)); });
            enter("cliff " + cliff.name + " <" + std::to_string(cliff.limit),
                  is_awkward ? "awkward" : "plain", 1, 0, [=](Stopwatch& watch) {
                      const Queries& run = queries();
                      return watch.time([&] {
                          run();
                          return 0.0;
                      });
                  });
        }
    }
    const Point far = 1e6 * Point{scene.diagonal, 0, 0};
    Mesh with_stray = scene.mesh;
    with_stray.add({far, far + Point{1, 0, 0}, far + Point{0, 1, 0}});
    enter_classic_cliff("a scan and a triangle 1e6 away", with_stray, scene.shifted);
    enter_classic_cliff("a scan from its copy 1e6 away", scene.mesh, moved(scene.mesh, far));
    Mesh sphere = blob(5);
    for (Point& p : sphere.vertices) p = (1 / norm(p)) * p;
    enter_classic_cliff("a sphere from its centre", sphere, moved(blob(3), {}, 1e-6));
}

}  // namespace gts_bbox::bench
