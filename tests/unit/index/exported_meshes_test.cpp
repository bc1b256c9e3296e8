// Meshes as exporters write them give the inside of the clean mesh.
#include "runtime/work.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

Mesh flipped(Mesh mesh, Random& random, std::size_t one_in) {
    for (Face& face : mesh.faces) {
        if (random.one_in(one_in)) std::swap(face[0], face[1]);
    }
    return mesh;
}

Mesh double_sided(const Mesh& mesh, std::size_t faces) {
    Mesh backs = reversed(mesh);
    backs.faces.resize(faces);
    return joined(mesh, backs);
}

Mesh double_sided(const Mesh& mesh) {
    return double_sided(mesh, mesh.faces.size());
}

/// Half of the points are on a lattice, which meets seams head on.
void expect_same_inside(const Mesh& exported, const Mesh& clean) {
    Random random(1);
    const Box3 bounds = clean.bounds();
    Points points(1000);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] =
            random.in({bounds.low - Point{0.1, 0.1, 0.1}, bounds.high + Point{0.1, 0.1, 0.1}});
        if (i % 2 == 0 && bounds.low[1] < 0) points[i][1] = -1e-17;
    }
    const Flags expected = Index(clean).contains(points);
    EXPECT_GT(std::ranges::count(expected, 1), 50);
    EXPECT_EQ(Index(exported).contains(points), expected);
}

Mesh blocks(std::size_t count) {
    Mesh mesh;
    for (std::size_t i = 0; i < count; ++i) {
        const auto place = [&](std::size_t stride) { return static_cast<double>(i / stride % 3); };
        mesh = joined(mesh, moved(cube(), {place(1), place(3), place(9)}));
    }
    return mesh;
}

TEST(Exported, DoubleSidedFacesCountOnce) {
    expect_same_inside(double_sided(cube()), cube());
    expect_same_inside(double_sided(cube(), 8), cube());
    expect_same_inside(joined(blob(2), blob(2)), blob(2));
    const GtsBBReport report = Index(double_sided(cube(), 8)).inspect();
    EXPECT_EQ(
        std::tuple(report.shells, report.doubled_faces, report.flipped_faces, report.is_exact),
        std::tuple(1U, 8U, 0U, 1));
}

TEST(Exported, BlocksThatShareWallsStaySolid) {
    for_each_seed(10, [](Random& random) {
        for (const std::size_t count : {2, 27}) {
            const Mesh whole = count == 2 ? Mesh{blocks(2)} : moved(cube(), {}, 3);
            expect_same_inside(blocks(count), whole);
            expect_same_inside(double_sided(blocks(count)), whole);
            expect_same_inside(double_sided(blocks(count), 12), whole);
            expect_same_inside(flipped(blocks(count), random, 2), whole);
        }
    });
    EXPECT_EQ(Index(blocks(2)).contains({{0.5, 0.5, 0.5}, {1.5, 0.5, 0.5}, {2.5, 0.5, 0.5}}),
              (Flags{1, 1, 0}));

    Mesh one_wall = blocks(2);
    one_wall.faces.erase(one_wall.faces.begin() + 10, one_wall.faces.begin() + 12);
    expect_same_inside(one_wall, blocks(2));
    EXPECT_EQ(Index(one_wall).inspect().is_exact, 1);
    Mesh other_diagonal = blocks(2);
    other_diagonal.faces[10] = {4, 6, 5};
    other_diagonal.faces[11] = {6, 7, 5};
    expect_same_inside(other_diagonal, blocks(2));
    expect_same_inside(
        joined(reversed(Mesh{other_diagonal.vertices,
                             {other_diagonal.faces.begin(), other_diagonal.faces.begin() + 12}}),
               moved(cube(), {1, 0, 0})),
        blocks(2));
}

TEST(Exported, FlipsAreMadeGoodAcrossCracksAndBesideHoles) {
    for_each_seed(10, [](Random& random) {
        const Mesh exported = flipped(pipe(64, 1, true), random, 2);
        expect_same_inside(exported, pipe(64, 1));
        const GtsBBReport report = Index(exported).inspect();
        EXPECT_EQ(
            std::tuple(report.shells, report.boundary_edges, report.cracked_edges, report.is_exact),
            std::tuple(1U, 0U, 6U, 1));

        Mesh holed = blob(3);
        holed.faces.resize(500);
        expect_same_inside(flipped(holed, random, 2), holed);

        Mesh cracked_everywhere = flipped(unshared(blob(2)), random, 2);
        for (Point& vertex : cracked_everywhere.vertices) vertex = vertex + random.in_cube(1e-8);
        expect_same_inside(cracked_everywhere, blob(2));
        EXPECT_EQ(Index(cracked_everywhere).inspect().boundary_edges, 0U);
    });
}

TEST(Exported, OverlappingPartsAreAUnion) {
    const Mesh second = moved(cube(), {0.25, 0.25, 0.25});
    Mesh with_a_flip = second;
    std::swap(with_a_flip.faces[3][0], with_a_flip.faces[3][1]);
    expect_same_inside(joined(cube(), with_a_flip), joined(cube(), second));
    expect_same_inside(joined(cube(), reversed(second)), joined(cube(), second));
    EXPECT_EQ(Index(joined(cube(), with_a_flip)).inspect().flipped_faces, 1U);
}

TEST(Exported, CavitiesFollowOrientationOrElseNesting) {
    const Mesh inner = moved(blob(2), {}, 0.5);
    const Mesh hollow = joined(blob(2), reversed(inner));
    const Points middle_and_wall{{0, 0, 0}, {0, 0, 0.75}};
    Random random(1);
    EXPECT_EQ(Index(joined(blob(2), inner)).contains(middle_and_wall), (Flags{1, 1}));
    for (const Mesh& mesh :
         {hollow, reversed(hollow), flipped(hollow, random, 20), flipped(hollow, random, 2),
          double_sided(hollow), joined(reversed(hollow), moved(hollow, {9, 0, 0}, 2))}) {
        EXPECT_EQ(Index(mesh).contains(middle_and_wall), (Flags{0, 1}));
    }
    EXPECT_EQ(Index(joined(hollow, moved(inner, {}, 0.3))).contains(middle_and_wall),
              (Flags{1, 1}));
    Mesh leaking = hollow;
    leaking.faces.erase(leaking.faces.begin());
    EXPECT_EQ(Index(leaking).contains(middle_and_wall), (Flags{0, 1}));

    EXPECT_EQ(Index(hollow).inspect().cavities, 1U);
    EXPECT_EQ(Index(hollow).inspect().rule, GTS_BB_RULE_CLOSED);
    EXPECT_EQ(Index(double_sided(hollow)).inspect().rule, GTS_BB_RULE_NESTING);
    EXPECT_EQ(Index(leaking).inspect().rule, GTS_BB_RULE_WINDING);
    EXPECT_EQ(Index(leaking).inspect().boundary_edges, 3U);
}

TEST(Exported, ASurfaceThatCannotBeOrientedGoesByParity) {
    Mesh projective_plane{{},
                          {{0, 1, 2},
                           {0, 2, 3},
                           {0, 3, 4},
                           {0, 4, 5},
                           {0, 5, 1},
                           {1, 2, 4},
                           {2, 3, 5},
                           {3, 4, 1},
                           {4, 5, 2},
                           {5, 1, 3}}};
    Random random(1);
    for (int i = 0; i < 6; ++i) projective_plane.vertices.push_back(random.in_cube(1));
    const Index index(projective_plane);
    EXPECT_EQ(index.inspect().rule, GTS_BB_RULE_PARITY);
    for (int i = 0; i < 200; ++i) {
        const Points p{random.in_cube(0.5)};
        ASSERT_EQ(index.contains(p)[0],
                  index.raycast_all(gts_bb::rays(p, Point{1, 2, 3}))[0].size() % 2);
    }
}

TEST(Exported, WeldingClosesASeamForEveryQuery) {
    Mesh seamed = pipe(64, 1, true);
    seamed.vertices.back()[1] *= -1;  // so that the two sides of the seam cross
    const auto pair_count = [](const Index& index) {
        std::size_t count = 0;
        for (const auto& row : index.self_pairs(GTS_BB_TEST_EXACT)) count += row.size();
        return count;
    };
    EXPECT_GT(Index(seamed).inspect().cracked_edges, 0U);
    EXPECT_GT(pair_count(Index(seamed)), 0U);
    gts_bb::Options options;
    options.weld = 1e-9;
    for (const bool is_soup : {false, true}) {
        Points vertices = (is_soup ? unshared(seamed) : seamed).vertices;
        Index welded(is_soup ? Index::from_triangles(vertices, options)
                             : Index::from_triangles(vertices, seamed.faces, options));
        EXPECT_EQ(welded.inspect().cracked_edges, 0U);
        EXPECT_TRUE(welded.is_closed());
        EXPECT_EQ(pair_count(welded), 0U);
        for (Point& vertex : vertices) vertex = 1e12 * vertex;
        welded.refit(vertices);
        EXPECT_TRUE(welded.is_closed());
    }
}

TEST(Exported, ARefitKeepsWhatDependsOnConnectivity) {
    const Mesh mesh = blob(6);
    Index index(mesh);
    const auto steps_to_prepare = [&] {
        const std::uint64_t before = steps_spent();
        EXPECT_EQ(index.contains({{0, 0, 0}}), Flags{1});
        return steps_spent() - before;
    };
    const std::uint64_t at_first = steps_to_prepare();
    index.refit(moved(mesh, {}, -1).vertices);
    EXPECT_LT(steps_to_prepare(), at_first / 3);
    EXPECT_EQ(index.inspect().flipped_faces, mesh.faces.size());
}

TEST(SignByNormal, ASheetHasTwoSides) {
    Index index(sheet(4));
    index.options.sign = GTS_BB_SIGN_NORMAL;
    EXPECT_EQ(index.signed_distance(
                  {{1.5, 1.25, 0.1}, {1.5, 1.25, -0.1}, {2, 2, -0.1}, {2, 2, 0}, {-3, 1, -4}}),
              (std::vector{0.1, -0.1, -0.1, 0.0, -5.0}));
    EXPECT_EQ(index.signed_distance({{2, 2, -1}, {2, 2, 1}}, 0.5), (std::vector{-inf, inf}));
}

TEST(SignByNormal, AgreesWithTheSolidAtSharpEdgesAndCorners) {
    for_each_seed(40, [](Random& random) {
        Mesh spiky = blob(2);
        for (Point& vertex : spiky.vertices) vertex = random.between(0.2, 3) * vertex;
        const Mesh exported =
            random.one_in(2) ? flipped(unshared(spiky), random, 5) : double_sided(spiky, 30);
        Points points(300);
        std::ranges::generate(points, [&] {
            return spiky.vertices[random.below(spiky.vertices.size())] + random.in_cube(0.5);
        });
        Index index(exported);
        const std::vector<double> expected = index.signed_distance(points);
        index.options.sign = GTS_BB_SIGN_NORMAL;
        ASSERT_EQ(index.signed_distance(points), expected);
        count_cases(points.size());
    });
}

}  // namespace
}  // namespace gts_bbox::test
