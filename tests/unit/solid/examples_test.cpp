// Meshes that are easy to get wrong, as examples of the laws.
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

Flags inside(const Mesh& mesh, const Points& points) {
    return Index(mesh).contains(points);
}

TEST(Valid, ShellsThatShareFaces) {
    EXPECT_EQ(inside(joined(cube(), box({0, 0, 0}, {1, 1, 2})), {{0.5, 0.5, 0.5}, {0.5, 0.5, 1.5}}),
              (Flags{1, 1}));
    Mesh copy = blob(3);
    copy.vertices[7][0] += 1e-4;
    EXPECT_EQ(inside(joined(blob(3), copy), {{0, 0, 0}, {0.3, 0.2, 0.1}, {1, 1, 1}}),
              (Flags{1, 1, 0}));
}

TEST(Valid, VoxelsKeepTheirPores) {
    const auto is_full = [](const Point& p) {
        return Random(static_cast<std::uint64_t>(dot(p, Point{2, 128, 8192}))).between(0, 1) < 0.7;
    };
    const Points centres = cell_centres(0, 20);
    Flags full;
    for (const Point& p : centres) full.push_back(is_full(p) ? 1 : 0);
    const Index index(bare_faces(20, is_full));
    EXPECT_EQ(index.contains(centres), full);
    EXPECT_EQ(index.inspect().is_exact, 1) << index.inspect().reason;
}

TEST(Valid, CavitiesThatTouchWallsOrEachOther) {
    EXPECT_EQ(
        inside(joined(box(0, 4), reversed(box({1, 1, 0}, {3, 3, 4}))), {{2, 2, 2}, {0.5, 2, 2}}),
        (Flags{0, 1}));
    const Mesh wedge = tetrahedron({{{0, 1, 1}, {4, 1, 2}, {2, 4, 1}, {2, 2, 4}}});
    EXPECT_EQ(inside(joined(box(0, 4), reversed(wedge)), {{2, 2, 2}, {3.5, 3.5, 3.5}}),
              (Flags{0, 1}));
    const Points diagonal{{0.5, 0.5, 0.5}, {2, 2, 2}, {5.5, 5.5, 5.5}, {7, 7, 7}};
    EXPECT_EQ(inside(joined({box(0, 10), reversed(box(1, 6)), reversed(box(5, 8))}), diagonal),
              (Flags{1, 0, 0, 0}));
    const Mesh bars = joined(box({1, 4, 4}, {9, 6, 6}), box({4, 1, 3}, {6, 9, 7}));
    EXPECT_EQ(
        inside(joined(box(0, 10), reversed(bars)), {{5, 5, 5}, {2, 5, 5}, {5, 2, 5}, {2, 2, 2}}),
        (Flags{0, 0, 0, 1}));
}

TEST(Damaged, AnInwardBarBetweenTwoBlocksIsSolid) {
    const Index index(
        joined({box(0, 3), box({7, 0, 0}, {10, 3, 3}), reversed(box({1, 1, 1}, {9, 2, 2}))}));
    EXPECT_EQ(index.contains({{2, 1.5, 1.5}, {5, 1.5, 1.5}, {8, 1.5, 1.5}, {5, 0.5, 0.5}}),
              (Flags{1, 1, 1, 0}));
    EXPECT_EQ(index.inspect().is_exact, 0);
}

TEST(Damaged, TheBackOfACubeMayBeCutOtherwise) {
    EXPECT_NE(recut(cube()).faces, cube().faces);
    EXPECT_EQ(inside(joined(cube(), reversed(recut(cube()))), {{0.5, 0.4, 0.3}, {2, 0, 0}}),
              (Flags{1, 0}));
}

TEST(Damaged, HousesWithoutFloorsStandOnTheGround) {
    Mesh town = sheet(5);
    const Mesh house =
        without(cube(), [](const Triangle& t) { return t[0][2] + t[1][2] + t[2][2] == 0; });
    for (const Point& corner : Points{{1, 1, 0}, {3, 1, 0}, {1, 3, 0}, {3, 3, 0}})
        town = joined(town, moved(house, corner));
    EXPECT_EQ(inside(town, {{1.5, 1.5, 0.5}, {3.5, 3.5, 0.1}, {2.5, 2.5, 0.5}, {2.5, 1.5, 0.1}}),
              (Flags{1, 1, 0, 0}));
}

TEST(Damaged, AnySideOfAPatchworkMayBeReversed) {
    const Points points = moved({cell_centres(-2, 12), {}}, {}, 0.1).vertices;
    for (int side = -1; side < 6; ++side) {
        const Index index(patchwork_cube({1, 2, 4, 8, 16, 32}, side));
        EXPECT_EQ(index.contains(points), inside(cube(), points)) << side;
        EXPECT_EQ(index.inspect().is_exact, 1) << side;
    }
}

TEST(Open, SheetsEncloseNothingBeyondThem) {
    const Mesh sheets =
        joined({sheet(1), moved(sheet(1), {0, 0, 0.01}), moved(sheet(1), {0, 0, 0.02})});
    EXPECT_EQ(inside(sheets, {{0.5, 0.5, -0.05}}), Flags{0});
}

TEST(Open, TheSignByNormalFollowsTheFacesAsGiven) {
    Index index(reversed(
        without(cube(), [](const Triangle& t) { return t[0][2] + t[1][2] + t[2][2] == 3; })));
    index.options.sign = GTS_BB_SIGN_NORMAL;
    EXPECT_DOUBLE_EQ(index.signed_distance({{0.5, 0.5, 0.1}})[0], 0.1);
}

TEST(Refitted, AgreesWithANewIndex) {
    Mesh flipped = sheet(2);
    for (std::size_t i = 0; i < flipped.faces.size(); i += 2)
        std::swap(flipped.faces[i][0], flipped.faces[i][1]);
    Mesh cracked = unshared(cube());
    Random random(1);
    for (Point& p : cracked.vertices) p = p + random.in_cube(1e-7);
    Mesh flat = cube();
    for (Point& p : flat.vertices) p[2] = 0;
    const Points points = moved({cell_centres(-1, 8), {}}, {-0.125, -0.125, -0.125}, 0.25).vertices;
    const std::vector<std::array<Mesh, 2>> moves{
        {turned(flipped), flipped},
        {moved(cracked, {1e3, 0, 0}), cracked},
        {cube(), flat},
        {joined(cube(), moved(cube(), {2, 0, 0})), joined(cube(), moved(cube(), {1, 0, 0}))}};
    for (const auto& [before, after] : moves) {
        for (const int sign : {GTS_BB_SIGN_SOLID, GTS_BB_SIGN_NORMAL}) {
            Index refitted(before);
            Index fresh(after);
            refitted.options.sign = fresh.options.sign = sign;
            std::ignore = refitted.signed_distance(points);
            refitted.refit(after.vertices);
            EXPECT_EQ(refitted.inspect().shells, fresh.inspect().shells);
            EXPECT_STREQ(refitted.inspect().reason, fresh.inspect().reason);
            EXPECT_EQ(refitted.signed_distance(points), fresh.signed_distance(points));
        }
    }
}

TEST(Rules, ABallWithinABall) {
    const auto at_centre = [](const Mesh& inner) {
        const Mesh mesh = joined(blob(2), moved(inner, {}, 0.3));
        Flags flags;
        for (const GtsBBRule rule : {GTS_BB_RULE_NONZERO, GTS_BB_RULE_PARITY, GTS_BB_RULE_FILLED}) {
            auto index = Index::from_triangles(mesh.vertices, mesh.faces, rule);
            index.refit(moved(mesh, {}, 2).vertices);
            EXPECT_EQ(index.inspect().rule, rule);
            flags.push_back(index.contains(gts_bb::Point{}) ? 1 : 0);
        }
        return flags;
    };
    EXPECT_EQ(at_centre(blob(2)), (Flags{1, 0, 1}));
    EXPECT_EQ(at_centre(reversed(blob(2))), (Flags{0, 0, 1}));
}

TEST(Grids, SurfaceVoxelsAndSpacingsOfEitherSign) {
    for_each_seed(100, [](Random& random) {
        const Mesh mesh = random.one_of(
            {blob(2), moved(cube(), {-0.5, -0.25, 0}), turned(pipe(20, 1)), sheet(1)});
        Point spacing;
        for (double& step : spacing)
            step = random.one_of({-1, 1}) * random.one_of({0.25, 0.5, 0.3});
        const Point origin =
            -4.0 * spacing + (random.one_in(2) ? 0.5 * spacing : random.in_cube(0.1));
        Points points;
        std::vector<Box3> cells;
        for (const Point& centre : cell_centres(0, 9)) {
            Point& p = points.emplace_back();
            for (std::size_t k = 0; k < 3; ++k) p[k] = origin[k] + (centre[k] - 0.5) * spacing[k];
            cells.push_back({p - 0.5 * abs(spacing), p + 0.5 * abs(spacing)});
        }
        const Index index(mesh);
        Flags touched;
        for (const auto& row : index.overlap(cells, GTS_BB_TEST_EXACT))
            touched.push_back(row.empty() ? 0 : 1);
        const GtsBBGrid grid = gts_bb::grid(origin, spacing, {9, 9, 9});
        EXPECT_EQ(index.overlap_grid(grid), touched);
        EXPECT_EQ(index.contains_grid(grid), index.contains(points));
        EXPECT_EQ(index.signed_distance_grid(grid), index.signed_distance(points));
        EXPECT_EQ(index.signed_distance_grid(grid, 0.2), index.signed_distance(points, 0.2));
    });
}

}  // namespace

}  // namespace gts_bbox::test
