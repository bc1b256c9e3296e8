// Inside, outside and winding numbers, against answers known by other means.
#include "geometry/solid_angle.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

double summed_winding(const Mesh& mesh, const Point& p) {
    double sum = 0;
    for (std::size_t id = 0; id < mesh.faces.size(); ++id) {
        const auto [a, b, c] = mesh.triangle(id);
        sum += solid_angle(a - p, b - p, c - p);
    }
    return sum / (4 * std::numbers::pi);
}

// Lattice points meet every edge and vertex of these solids head on.
TEST(Solid, UnionsOfCubesAreClassifiedExactly) {
    for_each_seed(100, [](Random& random) {
        const double scale = std::ldexp(1.0, random.one_of({0, -100, 100, 290, -1060}));
        const Point offset = random.one_of({0.0, 0x1p40}) * random.on_lattice(1);
        // A shear keeps the coordinates exact, and slants the faces.
        const double shear = random.whole(0, 1);
        const auto place = [&](const Point& p) {
            return scale *
                   (offset + Point{p[0] + shear * p[1], p[1] - shear * p[2], p[2] + shear * p[1]});
        };
        Mesh mesh;
        std::vector<Box3> solids(1 + random.below(12));
        for (Box3& solid : solids) {
            const Point corner = random.on_lattice(2);
            const double side = random.whole(1, 2);
            solid = {corner, corner + Point{side, side, side}};
            mesh = joined(mesh, moved(cube(), corner, side));
        }
        std::ranges::transform(mesh.vertices, mesh.vertices.begin(), place);
        const Index index(random.one_in(2) ? mesh : reversed(mesh));

        for (int i = 0; i < 200; ++i) {
            const Point p = 0.5 * random.on_lattice(7);
            const auto holds = [&](const Point& q) {
                return std::ranges::any_of(solids, [&](const Box3& solid) {
                    return overlaps(solid, {q, q});
                });
            };
            const bool is_deep = std::ranges::all_of(
                cell_centres(-1, 1), [&](const Point& way) { return holds(p + 0.5 * way); });
            ASSERT_EQ(index.contains({place(p)})[0], holds(p));
            // No distance is measured among denormals.
            const int side = sign(index.signed_distance({place(p)})[0]);
            if (scale > 1e-150 || !is_deep) {
                ASSERT_EQ(side, is_deep ? -1 : holds(p) ? 0 : 1);
            }
        }
        count_cases(200);
    });
}

TEST(Solid, OneUlpDecides) {
    const Index index(cube());
    const std::vector<double> distances =
        index.signed_distance({{std::nextafter(1.0, 0.0), 0.3, 0.7},
                               {1, 0.3, 0.7},
                               {std::nextafter(1.0, 2.0), 0.3, 0.7},
                               {5e-324, 0.3, 0.7}});
    EXPECT_LT(distances[0], 0);
    EXPECT_EQ(distances[1], 0);
    EXPECT_GT(distances[2], 0);
    EXPECT_LT(distances[3], 0);
}

TEST(Solid, CavitiesAndOverlaps) {
    const Index hollow(joined(blob(2), reversed(moved(blob(2), {}, 0.5))));
    EXPECT_EQ(hollow.winding_number({{0, 0, 0}, {0, 0, 0.75}, {0, 0, 3}}),
              (std::vector{0.0, 1.0, 0.0}));
    const Index doubled(joined(cube(), moved(cube(), {0.25, 0.25, 0.25})));
    EXPECT_EQ(doubled.winding_number({{0.5, 0.5, 0.5}}), std::vector{2.0});
    EXPECT_NEAR(Index(cube()).winding_number({{0.25, 0.5, 0}})[0], 0.5, 0.01);
}

TEST(Solid, BeyondTheMaximumDistanceOnlyTheSignIsKnown) {
    EXPECT_EQ(Index(cube()).signed_distance({{0.5, 0.5, 0.5}, {0.5, 0.5, 1.125}, {5, 5, 5}}, 0.25),
              (std::vector{-inf, 0.125, inf}));
}

TEST(Solid, WindingNumbersWithALongBoundary) {
    for_each_seed(6, [](Random& random) {
        Mesh mesh = blob(5);
        const Point hole = random.in_cube(1);
        // Holes do not touch, since a face that they cut loose would be a part of its own.
        std::vector<bool> is_on_rim(mesh.vertices.size());
        std::erase_if(mesh.faces, [&](const Face& face) {
            const double height = dot(mesh.vertices[face[0]], hole);
            if (height > 0.4) return height > 0.6;
            if (is_on_rim[face[0]] || is_on_rim[face[1]] || is_on_rim[face[2]] || !random.one_in(3))
                return false;
            for (const auto vertex : face) is_on_rim[vertex] = true;
            return true;
        });
        const double scale = random.one_of({1.0, 1e-30, 1e30});
        const Mesh stray = moved(cube(), {random.one_of({3.0, 1e9}), 0, 0});
        const Index index(moved(joined(mesh, stray), {}, scale));
        ASSERT_GT(index.inspect().boundary_edges, 1024U);
        for (int i = 0; i < 150; ++i) {
            const Point p = i % 2 == 0 ? random.in_cube(1.5)
                                       : mesh.vertices[random.below(4000)] + random.in_cube(0.02);
            const double expected = summed_winding(mesh, p);
            ASSERT_NEAR(index.winding_number({scale * p})[0], expected, 0.003);
            if (abs(expected - 0.5) > 0.001) {
                ASSERT_EQ(index.contains({scale * p})[0], expected > 0.5);
            }
        }
    });
}

TEST(Solid, NastyMeshesGiveFiniteAnswers) {
    for_each_seed(200, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, 100);
        const Index index(mesh);
        const std::vector<Point> points{
            nasty_point(random, mesh), mesh.triangle(0)[0], {1e100, -1e100, 0}};
        for (const double winding : index.winding_number(points)) ASSERT_LE(abs(winding), 200);
        const std::vector<double> distances = index.signed_distance(points);
        ASSERT_EQ(index.contains(points)[1], 1);
        ASSERT_TRUE(std::isfinite(distances[1]));
        ASSERT_GT(distances[2], 9e99);
    });
}

TEST(Solid, ARefitCanOpenAndCloseAMesh) {
    const Mesh closed = unshared(cube());
    Mesh torn = closed;
    torn.vertices[0][0] -= 1e-3;
    const Index index(closed);
    EXPECT_TRUE(index.is_closed());
    check(gts_bb_index_refit(index, Rows(torn.vertices), nullptr));
    EXPECT_FALSE(index.is_closed());
    check(gts_bb_index_refit(index, Rows(closed.vertices), nullptr));
    EXPECT_TRUE(index.is_closed());
}

// On the lattice, the ray runs through the boundary's vertices and edges.
TEST(Solid, WindingNumbersWithAShortBoundaryAreExact) {
    for_each_seed(60, [](Random& random) {
        const bool is_lattice = random.one_in(2);
        Mesh mesh = is_lattice ? joined(subdivided(cube()), moved(blob(0), {1, 0, 0})) : blob(4);
        std::erase_if(mesh.faces, [&](const Face&) { return random.one_in(8); });
        for (int i = 0; i < 5; ++i) std::swap(mesh.faces[i][0], mesh.faces[i][1]);
        const double scale = random.one_of({1.0, 0x1p-200, 0x1p200});
        const Index index(moved(mesh, {}, scale));
        for (int i = 0; i < 40; ++i) {
            const Point p = is_lattice ? 0.25 * random.on_lattice(6) : random.in_cube(1.5);
            if (index.closest({scale * p}).values[0] == 0) continue;
            ASSERT_NEAR(index.winding_number({scale * p})[0], summed_winding(mesh, p), 1e-11);
        }
        count_cases(40);
    });
}

}  // namespace
}  // namespace gts_bbox::test
