#include "bvh/query/weld.hpp"

#include "runtime/work.hpp"
#include "support/harness.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox::test {
namespace {

TEST(Weld, ClustersAreThoseOfAllPairs) {
    for_each_seed(300, [](Random& random) {
        std::vector<Point> points(random.below(400));
        const bool has_ties = random.one_in(2);
        for (Point& p : points) p = has_ties ? random.on_lattice(5) : random.in_cube(5);
        const double usual = random.one_of({0.0, 0.5, 1.0, 1.5, 2.0, 20.0});
        const bool is_mixed = !has_ties && random.one_in(2);
        std::vector<double> tolerances(points.size());
        for (double& each : tolerances) each = is_mixed && random.one_in(3) ? usual / 3 : usual;

        DisjointSets expected(points.size());
        for (Vertex i = 0; i < points.size(); ++i) {
            for (Vertex j = 0; j < i; ++j) {
                if (norm(points[i] - points[j]) <= min(tolerances[i], tolerances[j]))
                    expected.unite(i, j);
            }
        }
        const Buffer<Vertex> firsts =
            first_near_points(points, [&](std::size_t i) { return tolerances[i]; }, {});
        for (Vertex i = 0; i < points.size(); ++i) ASSERT_EQ(firsts[i], expected.find(i).root);
    });
}

TEST(Weld, ACrowdWithinTheToleranceCostsLittleMore) {
    Random random(1);
    std::vector<Point> points(30'000);
    for (Point& p : points) p = random.in_cube(1);
    const auto steps_at = [&](double tolerance) {
        const std::uint64_t before = steps_spent();
        first_near_points(points, [&](std::size_t) { return tolerance; }, {1, {}});
        return steps_spent() - before;
    };
    const std::uint64_t sparse = steps_at(1e-9);
    for (const double tolerance : {0.03, 0.1, 0.3, 10.0})
        EXPECT_LT(steps_at(tolerance), 3 * sparse) << tolerance;
}

}  // namespace
}  // namespace gts_bbox::test
