// Distance statistics and the Hausdorff distance.
#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

/// The unit square, rising from z = 0 at x = 0 to `rise` at x = 1, cut unevenly.
Mesh ramp(double rise) {
    return {{{0, 0, 0}, {1, 0, rise}, {1, 1, rise}, {0, 1, 0}, {0.125, 0.25, 0.125 * rise}},
            {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}};
}

void expect_brackets(const GtsBBHausdorff& found, double expected, double tolerance) {
    EXPECT_LE(found.lower, expected);
    EXPECT_GE(found.upper, expected);
    EXPECT_LE(found.upper - found.lower, tolerance);
}

TEST(DistanceStats, AreWeightedByArea) {
    const GtsBBDistanceStats stats = Index(ramp(1)).distance_stats(Index(ramp(0)), 0.01);
    EXPECT_NEAR(stats.area, std::sqrt(2), 1e-12);
    EXPECT_NEAR(stats.mean, 0.5, 1e-12);
    EXPECT_NEAR(stats.rms, std::sqrt(1.0 / 3), 1e-4);
    EXPECT_NEAR(stats.stddev, std::sqrt(1.0 / 12), 1e-4);
    EXPECT_NEAR(stats.min, 0, 0.01);
    EXPECT_NEAR(stats.max, 1, 0.01);
    EXPECT_GT(stats.samples, 20000U);
}

TEST(DistanceStats, ASmallSpreadSurvivesALargeDistance) {
    EXPECT_NEAR(Index(moved(ramp(1e-3), {0, 0, 1e6})).distance_stats(Index(ramp(0)), 0.05).stddev,
                1e-3 * std::sqrt(1.0 / 12), 1e-6);
}

TEST(Hausdorff, FindsAMaximumInsideAFace) {
    const std::vector<Point> corners{{0, 0, 0}, {4, 0, 0}, {1, 3, 0}};
    const Index points(
        [&](GtsBBIndex** made) { return gts_bb_index_new_points(Rows(corners), nullptr, made); });
    const GtsBBHausdorff found = Index(Mesh{corners, {{0, 1, 2}}}).hausdorff(points, 1e-9);
    expect_brackets(found, std::sqrt(5), 1e-9);  // at the circumcentre
    EXPECT_NEAR(found.point[0], 2, 1e-6);
    EXPECT_NEAR(found.point[1], 1, 1e-6);
    EXPECT_EQ(found.id, 0);
}

TEST(Hausdorff, IsDirected) {
    Mesh open = cube();
    open.faces.resize(10);
    expect_brackets(Index(cube()).hausdorff(Index(open), 1e-8), 0.5, 1e-8);
    expect_brackets(Index(open).hausdorff(Index(cube()), 1e-8), 0, 1e-8);
}

TEST(Hausdorff, OneSurfaceCutInTwoWaysTakesNoEndlessRefinement) {
    const Mesh fine = subdivided(subdivided(reversed(ramp(0.5))));
    const Mesh coarse{ramp(0.5).vertices, {{0, 1, 3}, {1, 2, 3}}};
    expect_brackets(Index(coarse).hausdorff(Index(fine), 1e-10), 0, 1e-10);
    expect_brackets(Index(fine).hausdorff(Index(coarse), 1e-10), 0, 1e-10);
}

TEST(Hausdorff, NoSampleExceedsTheUpperBound) {
    for_each_seed(150, [](Random& random) {
        const Mesh to = nasty_mesh(random, 30);
        Mesh from = to;
        for (Point& vertex : from.vertices) {
            if (random.one_in(4)) vertex = random.in(to.bounds());
        }
        const Box3 bounds = to.bounds();
        const double tolerance =
            0.01 * max_norm(bounds.high - bounds.low) + 1e-12 * magnitude(bounds) + 1e-149;
        const Index source(from);
        const Index target(to);
        const GtsBBHausdorff found = source.hausdorff(target, tolerance);
        ASSERT_LE(found.upper - found.lower, tolerance);
        const Point witness{found.point[0], found.point[1], found.point[2]};
        const Answers nearest = target.closest({witness});
        ASSERT_GE(nearest.values[0], found.lower);
        ASSERT_EQ(nearest.ids[0], found.other_id);
        ASSERT_LE(source.closest({witness}).values[0], 1e-13 * magnitude(bounds) + 1e-150);

        const GtsBBDistanceStats samples = source.distance_stats(target, 5 * tolerance);
        ASSERT_FALSE(std::isgreater(samples.max, found.upper));
    });
}

TEST(DistanceStats, ASliverIsSampledByItsLength) {
    const Index sliver(Mesh{{{0, 0, 0}, {1, 0, 0}, {1, 0.001, 0}}, {{0, 1, 2}}});
    const Index wall(Mesh{{{0, -9, -9}, {0, 9, -9}, {0, 0, 9}}, {{0, 1, 2}}});
    const GtsBBDistanceStats stats = sliver.distance_stats(wall, 0.001);
    EXPECT_LT(stats.samples, 3000U);
    EXPECT_NEAR(stats.mean, 2.0 / 3, 1e-12);
    EXPECT_NEAR(stats.min, 0, 0.001);
    EXPECT_NEAR(stats.max, 1, 0.001);
}

TEST(Hausdorff, AHoleInAFlatFaceIsNotOverlooked) {
    for_each_seed(30, [](Random& random) {
        Mesh holed = sheet(12);
        const auto square =
            static_cast<std::ptrdiff_t>(12 * (1 + random.below(10)) + 1 + random.below(10));
        holed.faces.erase(holed.faces.begin() + 2 * square, holed.faces.begin() + 2 * square + 2);
        const double height = random.one_of({0.0, 0.3});
        const std::uint64_t seed = random.bits();
        const Index whole(turned(moved(sheet(1), {0, 0, height}, 12), seed));
        const GtsBBHausdorff found = whole.hausdorff(Index(turned(holed, seed)), 1e-6);
        EXPECT_NEAR(found.lower, std::hypot(0.5, height), 1e-6);
        EXPECT_GE(found.upper, std::hypot(0.5, height));
    });
}

}  // namespace
}  // namespace gts_bbox::test
