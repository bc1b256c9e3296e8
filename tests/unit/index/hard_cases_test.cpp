// Inputs that have tripped other libraries of this kind, with their right answers.
#include <numbers>

#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

using std::numbers::sqrt2;

Index index_of(const Triangle& triangle) {
    Mesh mesh;
    mesh.add(triangle);
    return Index(mesh);
}

double signed_distance(const Mesh& mesh, const Point& p) {
    return Index(mesh).signed_distance({p})[0];
}

TEST(HardCases, ObtuseTriangleInEveryCornerOrder) {
    Triangle triangle{{{-4, 1, 0}, {0, 0, 0}, {4, 0, 0}}};
    do {
        const Answers found = index_of(triangle).closest({{2, -1, 0}});
        EXPECT_EQ(found.values[0], 1);
        EXPECT_EQ(found.points[0], (Point{2, 0, 0}));
    } while (std::next_permutation(triangle.begin(), triangle.end()));
}

TEST(HardCases, MeshEndsAtXZero) {
    EXPECT_EQ(Index(moved(cube(), {-1, 0, 0})).contains({{-0.5, 0.4, 0.3}, {-2, 0.4, 0.3}}),
              (Flags{1, 0}));
}

TEST(HardCases, TestRayAlongAnEdge) {
    EXPECT_EQ(signed_distance(cube(), {-1, 0, 0}), 1);
    EXPECT_EQ(signed_distance(cube(), {-1, -1, 0}), sqrt2);
}

TEST(HardCases, DegenerateTriangles) {
    EXPECT_EQ(index_of({{{0, 0, 0}, {1, 0, 0}, {3, 0, 0}}}).closest({{2, 1, 0}}).values[0], 1);
    EXPECT_EQ(index_of({{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}}).signed_distance({{1, 1, 3}})[0], 2);
}

TEST(HardCases, SignAtASharpEdge) {
    const Mesh wedge{{{0, 0, 0}, {0, 0, 1}, {-4, 0.5, 0.5}, {-4, -0.5, 0.5}},
                     {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
    EXPECT_EQ(signed_distance(wedge, {1, 1, 0.5}), sqrt2);
    EXPECT_EQ(signed_distance(wedge, {1, -1, 0.5}), sqrt2);
}

TEST(HardCases, MapCoordinates) {
    EXPECT_NEAR(
        signed_distance(moved(cube(), {400000, 3900000, 0}, 0.1), {400000.05, 3900000.04, 0.07}),
        -0.03, 1e-15);
}

TEST(HardCases, RaysThroughSharedEdgesAndVertices) {
    const std::vector<Point> origins{{-1, 0.5, 0.5}, {-1, -1, -1}, {-1, -1, 0.5}, {-1, 0, 0}};
    const std::vector<Point> directions{{1, 0, 0}, {1, 1, 1}, {1, 1, 0}, {1, 0, 0}};
    for (const Mesh& mesh : {cube(), unshared(subdivided(cube()))}) {
        for (const auto& hits :
             Index(mesh).raycast_all(gts_bb_rays(Rows(origins), Rows(directions)))) {
            ASSERT_EQ(hits.size(), 2U);
            EXPECT_EQ(hits[0].first, 1);
            EXPECT_EQ(hits[1].first, 2);
        }
    }
}

TEST(HardCases, NoRaySlipsBetweenTriangles) {
    const Mesh mesh = moved(blob(4), {1e5, 0, 0});
    const std::vector<Point> origins(2 * mesh.faces.size(), {1e5, 0.01, 0.02});
    std::vector<Point> directions;
    for (std::size_t id = 0; id < mesh.faces.size(); ++id) {
        const auto [a, b, c] = mesh.triangle(id);
        directions.insert(directions.end(), {a - origins[0], 0.5 * (b + c) - origins[0]});
    }
    for (const auto& hits : Index(mesh).raycast_all(gts_bb_rays(Rows(origins), Rows(directions)))) {
        ASSERT_EQ(hits.size(), 1U);
    }
}

TEST(HardCases, AHole) {
    Mesh open = cube();
    open.faces.resize(10);
    EXPECT_FALSE(Index(open).is_closed());
    EXPECT_DOUBLE_EQ(signed_distance(open, {0.5, 0.4, 0.3}), -0.3);
    EXPECT_DOUBLE_EQ(signed_distance(reversed(open), {0.5, 0.4, 0.3}), -0.3);
    EXPECT_EQ(Index(open).contains({{0.99, 0.5, 0.5}, {1.01, 0.5, 0.5}, {0.3, 0.7, 0}}),
              (Flags{1, 0, 1}));
}

TEST(HardCases, AsExportersWriteIt) {
    Mesh with_spares = cube();
    with_spares.vertices.push_back({1e90, -5, 7});
    Mesh with_a_flip = cube();
    std::swap(with_a_flip.faces[11][0], with_a_flip.faces[11][1]);
    Mesh with_a_needle = unshared(cube());
    with_a_needle.add({{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}}});
    with_a_needle.vertices[0][0] = -0.0;

    Random random(1);
    std::vector<Point> points(500);
    std::ranges::generate(points, [&] { return 0.25 * random.on_lattice(5); });
    const std::vector<double> expected = Index(cube()).signed_distance(points);
    for (const Mesh& mesh :
         {unshared(cube()), reversed(cube()), with_spares, with_a_flip, with_a_needle}) {
        EXPECT_TRUE(Index(mesh).is_closed());
        EXPECT_EQ(Index(mesh).signed_distance(points), expected);
    }
}

TEST(HardCases, TouchingABox) {
    const std::vector<Point> ends{
        {1, 1, 0}, {2, 0.3, 0}, {0.9, 1.100000001, 0}, {1.100000001, 0.9, 0}};
    const Index segments([&](GtsBBIndex** made) {
        return gts_bb_index_new_segments(Rows(ends), nullptr, nullptr, made);
    });
    const std::vector<Box3> box{{{-1, -1, -1}, {1, 1, 1}}};
    EXPECT_EQ(segments.overlap(box, GTS_BB_TEST_EXACT), (Table{{{0, 0}}}));
    EXPECT_EQ(segments.overlap(box, GTS_BB_TEST_BOXES), (Table{{{0, 0}, {0, 1}}}));
}

TEST(HardCases, TrianglesAroundAVertexTieAndTheLowestIdWins) {
    const Mesh mesh = moved(blob(0), {0.1, 0.2, 0.3}, 0.7);
    Random random(1);
    for (int i = 0; i < 100; ++i) {
        EXPECT_EQ(Index(mesh).closest({Point{0, 0, -9} + random.in_cube(1)}).ids[0], 4);
    }
}

TEST(HardCases, ACleanMeshDoesNotIntersectItself) {
    const auto count_pairs = [](const Mesh& mesh) {
        std::size_t count = 0;
        for (const auto& row : Index(mesh).self_pairs(GTS_BB_TEST_EXACT)) count += row.size();
        return count;
    };
    EXPECT_EQ(count_pairs(unshared(subdivided(subdivided(cube())))), 0U);
    EXPECT_EQ(count_pairs(blob(4)), 0U);
    EXPECT_GT(count_pairs(joined(blob(2), moved(blob(2), {0.5, 0, 0}))), 20U);
}

}  // namespace
}  // namespace gts_bbox::test
