// The way out of a clash, against separating axes and against a dense search of directions.
#include <gts-bbox/scene.hpp>

#include "geometry/predicates.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

/// For convex meshes: the least overlap on the normals and on the products of two edges.
double least_overlap(const Mesh& a, const Mesh& b) {
    double least = inf;
    const auto try_axis = [&](const Point& axis) {
        if (axis == Point{}) return;
        std::array spans{Box<1>::empty(), Box<1>::empty()};
        for (const Point& p : a.vertices) spans[0].widen(std::array{dot(axis, p - a.vertices[0])});
        for (const Point& p : b.vertices) spans[1].widen(std::array{dot(axis, p - a.vertices[0])});
        least = std::min(
            {least, spans[0].high[0] - spans[1].low[0], spans[1].high[0] - spans[0].low[0]});
    };
    for (std::size_t i = 0; i < 3 * a.faces.size(); ++i) {
        const Triangle own = a.triangle(i / 3);
        try_axis(unit_normal(own));
        for (std::size_t j = 0; j < 3 * b.faces.size(); ++j) {
            const Triangle other = b.triangle(j / 3);
            if (i == 0) try_axis(unit_normal(other));
            try_axis(unit_vector(cross(unit_vector(own[(i + 1) % 3] - own[i % 3]),
                                       unit_vector(other[(j + 1) % 3] - other[j % 3]))));
        }
    }
    return std::max(least, 0.0);
}

Mesh any_convex(Random& random) {
    if (random.one_in(3))
        return tetrahedron(
            {random.in_cube(2), random.in_cube(2), random.in_cube(2), random.in_cube(2)});
    const Point low = random.on_lattice(1);
    const Mesh plain = random.one_in(3)
                           ? pipe(7, 2)
                           : box(low, low + Point{random.whole(1, 3), random.whole(1, 3), 2});
    return random.one_in(2) ? plain : turned(plain, random.bits());
}

TEST(Separation, OfACubeInACube) {
    const Index unit(cube());
    const auto shifts =
        unit.separation(unit, PoseArray({shifted_by({0.9, 0.2, 0.3}), shifted_by({1, 0, 0}),
                                         shifted_by({3, 0, 0}), shifted_by({0, 0, -0.75})}))
            .shift;
    const std::array<Point, 4> expected{{{0.1, 0, 0}, {}, {}, {0, 0, -0.25}}};
    for (std::size_t i = 0; i < expected.size(); ++i)
        EXPECT_LE(norm(Point{shifts[i]} - expected[i]), 1e-11 * norm(expected[i])) << i;
}

TEST(Separation, OfConvexPartsIsTheShortest) {
    for_each_seed(25, [](Random& random) {
        const std::array shapes{any_convex(random), any_convex(random)};
        for (const Placement& place : placements(random)) {
            SCOPED_TRACE(place.name);
            const Index fixed(place(random.one_in(3) ? subdivided(shapes[0]) : shapes[0]));
            const Index moving(place(shapes[1]));
            const Point shift{fixed.separation(moving).shift};
            EXPECT_NEAR(norm(shift) / place.scale, least_overlap(shapes[0], shapes[1]),
                        5e-4 + 100 * place.error);
            EXPECT_LE(
                fixed.penetration(moving, PoseArray({shifted_by(shift)})).lower[0] / place.scale,
                100 * place.error);
        }
    });
}

TEST(Separation, FindsTheRoomThatAPartFitsExactly) {
    const Index socket(
        bare_faces(3, [](const Point& p) { return p[0] != 1.5 || p[1] != 1.5 || p[2] < 1; }));
    const Index peg(box({1, 1, 1}, {2, 2, 5}));
    for (const Point& off : {Point{0, 0, -0.125}, Point{0.125, 0, 0}}) {
        const Point shift{socket.separation(peg, PoseArray({shifted_by(off)})).shift[0]};
        EXPECT_LT(norm(shift + off), 1e-10);
    }
}

TEST(Separation, TakesAPartOutOfASolidButBackIntoARoom) {
    const Index brick(box({1, 2, -0.25}, {2, 3, 0.25}));
    EXPECT_NEAR(Index(reversed(box(0, 5))).separation(Index(box({1, 2, -0.1}, {2, 3, 1}))).shift[2],
                0.1, 1e-9);
    EXPECT_NEAR(Index(box({-9, -9, -9}, {9, 9, 1})).separation(brick).shift[2], 1.25, 1e-9);
    const Mesh flat = moved(sheet(2), {-1, -1, 0});
    const Mesh upright = posed(flat, {{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}, {}});
    EXPECT_NEAR(norm(Point{Index(flat).separation(Index(upright)).shift}), 1, 1e-4);
}

TEST(Separation, OfOtherPartsComesNearADenseSearch) {
    const Index ring(duct(8, 0.7, 1, 0.4));
    const Index bumpy(blob(2));
    double worst = 1;
    for_each_seed(12, [&](Random& random) {
        const Index& fixed = random.one_in(2) ? ring : bumpy;
        const Pose pose{any_rotation(random.bits()).rows, random.in_cube(0.7)};
        const auto at = [&](const Point& shift) { return Pose{pose.rows, pose.shift + shift}; };
        const Point shift{fixed.separation(ring, PoseArray({pose})).shift[0]};
        EXPECT_EQ(fixed.collides(ring, PoseArray({at(shift)})), Flags{0});
        if (shift == Point{}) return;
        std::vector<Pose> poses(200);
        for (int i = 0; i < 200; ++i) poses[i] = at(i / 200.0 * shift);
        EXPECT_EQ(fixed.collides(ring, PoseArray(poses)), Flags(poses.size(), 1));
        Points shorter(10'000);
        for (Point& each : shorter)
            each = random.between(0.8, 1) * norm(shift) * unit_vector(random.in_cube(1));
        poses.resize(shorter.size());
        std::ranges::transform(shorter, poses.begin(), at);
        const Flags collides = fixed.collides(ring, PoseArray(poses));
        for (std::size_t i = 0; i < shorter.size(); ++i)
            worst = std::max(worst, collides[i] != 0 ? 1 : norm(shift) / norm(shorter[i]));
    });
    RecordProperty("longest_over_dense", std::to_string(worst));
    EXPECT_LT(worst, 1.1);
}

TEST(Separation, InASceneMovesTheSecondOfEachPair) {
    gts_bb::Scene scene;
    scene.add(Index(cube()), PoseArray({shifted_by({5, 0, 0}), shifted_by({5.2, 0.75, 0.1})}));
    const auto shifts = scene.separation(std::array{0, 1, 1, 0}).shift;
    EXPECT_NEAR(shifts[0][1], 0.25, 1e-9);
    EXPECT_NEAR(shifts[1][1], -0.25, 1e-9);
}

}  // namespace
}  // namespace gts_bbox::test
