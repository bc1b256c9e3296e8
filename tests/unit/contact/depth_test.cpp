// Penetration depths, against the formula for two boxes.
#include "contact/convex_cell.hpp"
#include "runtime/work.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

/// Balls of radii s and t fit around one point if s + t is within the overlap on every axis.
double depth_of(const Box3& a, const Box3& b) {
    const double radii =
        0.5 * (std::ranges::min(a.high - a.low) + std::ranges::min(b.high - b.low));
    return std::max(
        0.0, std::min({radii, std::ranges::min(a.high - b.low), std::ranges::min(b.high - a.low)}));
}

double distance_within(const Box3& box, const Point& p) {
    return std::min(std::ranges::min(p - box.low), std::ranges::min(box.high - p));
}

TEST(Depth, ACellKeepsFewCornersWhenCutsPassThemClosely) {
    for_each_seed(300, [](Random& random) {
        ConvexCell cell;
        cell.corners = turned(box(-1, 1), random.bits()).vertices;
        for (std::size_t planes = 7; planes < 60; ++planes) {
            const Point corner = cell.corners[random.below(cell.corners.size())];
            const Point normal = unit_vector(corner + random.in_cube(1));
            const double inset = std::pow(10.0, random.between(-14, -1));
            auto parts = cell.split({corner - inset * normal, normal}, 1e-14);
            cell = std::move(parts[dot(corner, normal) > 0 ? 0 : 1]);
            // Euler's formula allows two for each plane, and a corner may be there twice.
            ASSERT_LE(cell.corners.size(), 4 * planes);
            if (cell.corners.empty()) break;
        }
    });
}

TEST(Depth, OfTwoCubes) {
    const Index unit(cube());
    const auto found =
        unit.penetration(unit, PoseArray({shifted_by({1, 0, 0}), shifted_by({0.9, 0, 0}),
                                          shifted_by({}), shifted_by({3, 0, 0})}));
    const std::array expected{0.0, 0.1, 1.0, 0.0};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_NEAR(found.lower[i], expected[i], 1e-4);
        EXPECT_NEAR(found.upper[i], expected[i], 1e-4);
    }
    EXPECT_NEAR(unit.penetration(Index(box(0.45, 0.55))).lower, 0.55, 1e-4);
}

TEST(Depth, IsBracketedForAnyTwoBoxes) {
    for_each_seed(200, [](Random& random) {
        std::array<Box3, 2> boxes;
        for (Box3& b : boxes) {
            b.low = random.one_in(2) ? random.on_lattice(1) : random.in_cube(1);
            b.high = b.low +
                     Point{random.whole(1, 3), random.whole(1, 3), random.one_of({0.01, 1.0, 2.0})};
        }
        Pose pose = random.one_in(3) ? Pose::identity() : any_rotation(random.bits());
        if (random.one_in(3)) pose.rows[0] = -1.0 * pose.rows[0];
        pose.shift = random.one_of({0.0, 1e3}) * random.in_cube(1);
        Mesh fixed = posed(box(boxes[0].low, boxes[0].high), pose);
        if (random.one_in(2)) fixed = subdivided(fixed);
        const double tolerance = random.one_of({1e-2, 1e-4, 1e-6});
        const auto found = Index(fixed).penetration(Index(box(boxes[1].low, boxes[1].high)),
                                                    PoseArray({pose}), tolerance);
        const double depth = depth_of(boxes[0], boxes[1]);
        EXPECT_LE(found.lower[0], depth + 1e-9);
        EXPECT_GE(found.upper[0], depth - 1e-9);
        EXPECT_LE(found.upper[0] - found.lower[0], tolerance);
        if (found.lower[0] == 0) return;
        const Point p = pose.turn_back(Point{found.point[0]} - pose.shift);
        EXPECT_NEAR(distance_within(boxes[0], p) + distance_within(boxes[1], p), found.lower[0],
                    1e-9);
    });
}

TEST(Depth, NoSampleOfBumpySolidsIsDeeper) {
    const Index a(blob(2));
    for_each_seed(20, [&](Random& random) {
        const Pose pose{any_rotation(random.bits()).rows, random.in_cube(1.2)};
        const Index b(posed(blob(2), pose));
        const auto found = a.penetration(a, PoseArray({pose}), 1e-3);
        Points points(3000);
        for (Point& p : points) p = 0.5 * pose.shift + random.in_cube(0.5);
        const std::vector<double> to_a = a.signed_distance(points);
        const std::vector<double> to_b = b.signed_distance(points);
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_LE(std::max(to_a[i], to_b[i]) < 0 ? -to_a[i] - to_b[i] : 0, found.upper[0]);
        EXPECT_LE(found.upper[0] - found.lower[0], 1e-3);
    });
}

TEST(Depth, OfAShaftInABoreIsTheSagOfItsFacets) {
    Index sleeve(joined(box({-2, -2, 0}, {2, 2, 3}), reversed(pipe(32, 3))));
    sleeve.options.threads = 1;
    const Index shaft(moved(pipe(45, 5), {0, 0, -1}));
    std::ignore = sleeve.inspect();
    const std::uint64_t before = steps_spent();
    const auto found = sleeve.penetration(shaft, 1e-4, sleeve.options);
    EXPECT_LT(steps_spent() - before, 3'000'000);
    EXPECT_NEAR(found.lower, 1 - std::cos(std::numbers::pi / 32), 5e-4);
}

}  // namespace

}  // namespace gts_bbox::test
