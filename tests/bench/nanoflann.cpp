// nanoflann at its best: the cloud and the queries are both sorted along a curve, the latter on the
// clock.
#include <nanoflann.hpp>

#include "batch/spatial_order.hpp"
#include "bench/workloads.hpp"

namespace gts_bbox::bench {
namespace {

SpatialOrder order_of(const Points& points) {
    return {points.size(), [&](std::size_t row) { return points[row]; }, {1, {}}};
}

struct Cloud {
    explicit Cloud(const Points& unsorted) {
        const SpatialOrder order = order_of(unsorted);
        for (std::size_t i = 0; i < unsorted.size(); ++i) points.push_back(unsorted[order[i]]);
    }

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t axis) const {
        return points[i][axis];
    }
    static bool kdtree_get_bbox(const auto&) { return false; }

    Points points;
};

struct Tree {
    explicit Tree(const Points& points) : cloud(points), tree(3, cloud, {16}) { tree.buildIndex(); }

    Cloud cloud;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3,
                                        std::uint32_t>
        tree;
};

void enter_cloud(const CloudSet& set) {
    const auto tree = on_demand([&] { return std::make_unique<Tree>(set.cloud); });
    for (const std::size_t k : {1, 8, 32}) {
        enter("nearest_" + std::to_string(k) + "_" + set.name, "nanoflann", set.queries.size(),
              1e-9, [=, &set](Stopwatch& watch) {
                  const Tree& built = tree();
                  std::vector<std::uint32_t> ids(k * set.queries.size());
                  std::vector<double> squares(ids.size());
                  watch.time([&] {
                      const SpatialOrder order = order_of(set.queries);
                      for (std::size_t turn = 0; turn < set.queries.size(); ++turn) {
                          const std::size_t row = order[turn];
                          built.tree.knnSearch(set.queries[row].data(), k, &ids[k * row],
                                               &squares[k * row]);
                      }
                      return 0;
                  });
                  double sum = 0;
                  for (const double square : squares) sum += sqrt(square);
                  return sum;
              });
    }
}

}  // namespace

void enter_nanoflann(const Scene& scene) {
    for (const CloudSet& set : scene.clouds) enter_cloud(set);
}

}  // namespace gts_bbox::bench
