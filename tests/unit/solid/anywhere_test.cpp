// Solids far from the origin, with thin walls, and with openings.
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

Mesh without_level(const Mesh& mesh, double z) {
    return without(mesh,
                   [&](const Triangle& t) { return t[0][2] == z && t[1][2] == z && t[2][2] == z; });
}

TEST(Anywhere, AHollowStaysHoweverThinItsWalls) {
    for_each_seed(200, [](Random& random) {
        const double wall = std::ldexp(1, -static_cast<int>(random.whole(2, 26)));
        const Point shift = random.one_of({Point{}, Point{1000, 1000, 1000}, on_the_map});
        // It may touch a wall.
        const Point low{random.one_in(3) ? 0 : wall, wall, wall};
        const Mesh cavity = reversed(box(low, {10 - wall, 10 - wall, 10 - wall}));
        const Index index(shuffled(moved(joined(box(0, 10), cavity), shift), random));
        EXPECT_EQ(index.contains({shift + Point{5, 5, 5}, shift + Point{5, 4, wall / 2}}),
                  (Flags{0, 1}));
        EXPECT_EQ(index.inspect().is_exact, 1);
    });
}

TEST(Anywhere, AThinWallWithTJunctionsKeepsItsInsideOnTheMap) {
    for_each_seed(500, [](Random& random) {
        const Mesh plain = box({0, 0, 0}, {10, 0.1, 8});
        Mesh wall;
        for (std::size_t i = 0; i < plain.faces.size(); ++i) {
            Triangle t = plain.triangle(i);
            std::rotate(t.begin(), t.begin() + random.below(3), t.end());
            if (random.one_in(4)) {
                const Point cut = t[0] + random.between(0.01, 0.99) * (t[1] - t[0]);
                wall.add({t[0], cut, t[2]});
                t[0] = cut;
            }
            wall.add(t);
        }
        const Placement place{"", {turn_about(2, 0.5).rows, on_the_map}};
        const Point p{random.between(1, 9), 0.05, random.between(1, 7)};
        const Index index(place(wall));
        EXPECT_EQ(index.contains(place(Points{p, p + Point{0, 0.1, 0}})), (Flags{1, 0}));
        EXPECT_EQ(index.inspect().is_exact, 1);
    });
}

TEST(Anywhere, DoublesOnAMapDoNotGetTheCracksOfFloats) {
    const Mesh lid = without(box(0, 10), [](const Triangle& t) { return centroid(t)[2] < 10; });
    const Mesh lifted =
        moved(joined(without_level(box(0, 10), 10), moved(lid, {0, 0, 0.1})), on_the_map);
    for (const GtsBBRule rule : {GTS_BB_RULE_AUTO, GTS_BB_RULE_NONZERO})
        EXPECT_EQ(Index::from_triangles(lifted.vertices, lifted.faces, rule).inspect().is_exact, 0);

    const Mesh house = without_level(box({0, 0, 0}, {10, 10, 6}), 0);
    const Index houses(moved(joined(house, moved(house, {10.1, 0, 0})), on_the_map));
    EXPECT_EQ(houses.contains({on_the_map + Point{10.05, 5, 3}, on_the_map + Point{5, 5, 3}}),
              (Flags{0, 1}));
}

TEST(Anywhere, AGapStaysWhereItsCoordinatesHappenToBeFloats) {
    const Mesh pair = joined(box(0, 10), moved(box(0, 10), {10.125, 0, 0}));
    for (const Point& shift : {Point{}, on_the_map}) {
        const Index index(moved(pair, shift));
        EXPECT_EQ(index.signed_distance({shift + Point{9, 5, 5}})[0], -1);
        EXPECT_DOUBLE_EQ(index.measure().area, 1200);
    }
}

TEST(Anywhere, ACornerThatMovesAlongAnEdgeIsStillWelded) {
    for (std::size_t corner = 0; corner < 36; ++corner) {
        for (const Point& axis : Pose::identity().rows) {
            for (const double step : {-1.2e-7, 1.2e-7}) {
                Mesh mesh = unshared(box(1, 2));
                mesh.vertices[corner] = mesh.vertices[corner] + step * axis;
                EXPECT_TRUE(Index(mesh).is_closed()) << corner;
            }
        }
    }
}

TEST(Anywhere, ADoubleSidedBlockMayTouchOthers) {
    const Mesh block = box({0, 1, 0}, {1, 3, 1});
    const Index index(joined(
        {box({1, 1, 0}, {3, 3, 1}), box({1, 1, 0}, {3, 3, 2}), block, reversed(recut(block))}));
    EXPECT_EQ(index.contains({{0.9, 1.27, 0.08}, {2, 2, 1.5}, {0.5, 2, 1.5}}), (Flags{1, 1, 0}));
}

TEST(Anywhere, AStretchedSolidWithinABlockIsNoCavity) {
    for_each_seed(100, [](Random& random) {
        const std::uint64_t salt = random.bits();
        const auto is_full = [&](const Point& p) {
            return p == Point{1.5, 1.5, 1.5} ||
                   Random(salt + static_cast<std::uint64_t>(dot(p, {512, 32, 2}))).one_in(2);
        };
        Mesh mesh = joined(bare_faces(3, is_full), box(-1, 4));
        Points points = cell_centres(0, 3);
        const std::size_t axis = random.below(3);
        const double stretch = random.one_of({1e3, 1e6});
        for (Point& p : mesh.vertices) p[axis] *= stretch;
        for (Point& p : points) p[axis] *= stretch;
        EXPECT_EQ(Index(mesh).contains(points), Flags(points.size(), 1));
    });
}

void expect_everywhere(const Mesh& mesh, const Points& points, const Flags& inside) {
    for_each_seed(5, [&](Random& random) {
        for (const Placement& place : placements(random)) {
            const Mesh given = shuffled(random.one_in(2) ? reversed(mesh) : mesh, random);
            const Index index(place(random.one_in(2) ? unshared(given) : given));
            EXPECT_EQ(index.contains(place(points)), inside) << place.name;
            EXPECT_EQ(index.inspect().is_exact, 0);
        }
    });
}

TEST(Openings, SlabsCloseTheWallsBetweenThem) {
    for (const double sunk : {0.0, 0.3}) {
        const Mesh walls = without_level(without_level(box({0, 0, 0}, {8, 8, 4}), 0), 4);
        expect_everywhere(
            joined({walls, box({-1, -1, -1}, {9, 9, sunk}), box({-1, -1, 4 - sunk}, {9, 9, 5})}),
            {{4, 4, 2}, {1, 7, 3.5}, {8.5, 4, 2}}, {1, 1, 0});
    }
}

TEST(Openings, TheGroundClosesARingButNotItsYard) {
    const Mesh ring = bare_faces(3, [](const Point& p) {
        return overlaps({{}, {3, 3, 1}}, Box3{p, p}) && p != Point{1.5, 1.5, 0.5};
    });
    expect_everywhere(joined(without_level(ring, 0), moved(sheet(1), {-5, -5, 0}, 13)),
                      {{0.5, 0.5, 0.5}, {1.5, 2.5, 0.1}, {1.5, 1.5, 0.5}, {4, 1, 0.5}},
                      {1, 1, 0, 0});
}

TEST(Openings, ADoubleSidedPanHoldsNothing) {
    const Mesh pan = without_level(box({0, 0, 0}, {4, 4, 3}), 3);
    for (const Mesh& back : {reversed(pan), reversed(recut(pan))}) {
        const Index index(joined({pan, back, box({4, 1.5, 2}, {7, 2.5, 2.5})}));
        EXPECT_EQ(index.contains({{2, 2, 1}, {5, 2, 2.2}}), (Flags{0, 1}));
    }
}

TEST(Openings, AFarHoleDoesNotTurnTheNormals) {
    Mesh room = reversed(cube());
    for (const std::size_t faces : {12, 11}) {
        room.faces.resize(faces);
        Index index(room);
        index.options.sign = GTS_BB_SIGN_NORMAL;
        EXPECT_EQ(index.signed_distance({{0.125, 0.5, 0.5}, {-1, 0.5, 0.5}}),
                  (std::vector{0.125, -1.0}));
    }
}

}  // namespace
}  // namespace gts_bbox::test
