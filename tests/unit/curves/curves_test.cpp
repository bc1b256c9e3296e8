// Sections and intersections, against areas and lengths that are known.
#include <numeric>

#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

using Numbers = std::vector<double>;
using Curve = gts_bb::Curves::Curve;

double area_of(const Curve& curve, const Point& normal) {
    double twice = 0;
    for (std::size_t i = 0; i < curve.size; ++i)
        twice +=
            dot(cross(Point{curve.points[i]}, Point{curve.points[(i + 1) % curve.size]}), normal);
    return twice / 2;
}

/// The signed area of each plane's curves, which must be closed and in order.
Numbers layer_areas(const Mesh& mesh, const Point& normal, const Numbers& offsets) {
    const gts_bb::Curves curves = Index(mesh).section(normal, offsets);
    Numbers areas(offsets.size());
    for (std::size_t i = 0; i < curves.size(); ++i) {
        EXPECT_TRUE(curves[i].closed);
        EXPECT_NE(curves[i].points[0], curves[i].points[curves[i].size - 1]);
        EXPECT_LE(curves[i == 0 ? 0 : i - 1].plane, curves[i].plane);
        areas[curves[i].plane] += area_of(curves[i], normal);
    }
    return areas;
}

double distance_to_face(const Mesh& mesh, std::int64_t id, const Point& p) {
    return Index(Mesh{mesh.vertices, {mesh.faces[id]}}).closest({p}).values[0];
}

/// The curves must be closed, and each segment must lie on the faces that it names.
double checked_length(const Mesh& a, const Mesh& b, const Pose& pose = Pose::identity()) {
    const gts_bb::Curves curves = Index(a).intersection(Index(b), PoseArray({pose}));
    const Mesh placed = posed(b, pose);
    double length = 0;
    for (std::size_t i = 0; i < curves.size(); ++i) {
        const Curve curve = curves[i];
        EXPECT_TRUE(curve.closed);
        for (std::size_t j = 0; j < curve.size; ++j) {
            const Point from{curve.points[j]};
            const Point to{curve.points[(j + 1) % curve.size]};
            EXPECT_LT(distance_to_face(a, curve.ids[j], from), 1e-13);
            EXPECT_LT(distance_to_face(placed, curve.other_ids[j], to), 1e-13);
            length += norm(to - from);
        }
    }
    return length;
}

TEST(Section, APlaneLiesJustBeyondItsOffset) {
    EXPECT_EQ(layer_areas(subdivided(cube()), {0, 0, 1}, {0, 0.5, 1}), (Numbers{1, 1, 0}));
    EXPECT_EQ(Index(cube()).section({0, 0, 1}, Numbers{1}).size(), 0);
}

TEST(Section, HolesTurnClockwise) {
    const gts_bb::Curves curves =
        Index(joined(box(0, 3), reversed(box(1, 2)))).section({0, 0, 1}, Numbers{1.5});
    ASSERT_EQ(curves.size(), 2);
    EXPECT_EQ(std::minmax({area_of(curves[0], {0, 0, 1}), area_of(curves[1], {0, 0, 1})}),
              std::pair(-1.0, 9.0));
}

TEST(Section, CubesThatShareAnEdgeGiveTwoLoops) {
    const gts_bb::Curves curves =
        Index(joined(cube(), moved(cube(), {1, 1, 0}))).section({0, 0, 1}, Numbers{0.5});
    ASSERT_EQ(curves.size(), 2);
    EXPECT_EQ(area_of(curves[0], {0, 0, 1}), 1);
    EXPECT_EQ(area_of(curves[1], {0, 0, 1}), 1);
}

TEST(Section, OfAnOpenMeshEndsAtItsHoles) {
    const Mesh open =
        without(cube(), [](const Triangle& t) { return t[0][0] + t[1][0] + t[2][0] == 3; });
    const gts_bb::Curves curves = Index(open).section({0, 0, 1}, Numbers{0.5});
    ASSERT_EQ(curves.size(), 1);
    EXPECT_FALSE(curves[0].closed);
    EXPECT_EQ(curves[0].points[0], (gts_bb::Point{1, 1, 0.5}));
    EXPECT_EQ(curves[0].points[curves[0].size - 1], (gts_bb::Point{1, 0, 0.5}));
}

TEST(Section, VoxelsCutThroughTheirVerticesGiveTheirLayers) {
    for_each_seed(100, [](Random& random) {
        const std::uint64_t salt = random.bits();
        const auto is_full = [&](const Point& p) {
            return !Random(salt + static_cast<std::uint64_t>(dot(p, Point{2, 32, 512}))).one_in(3);
        };
        const std::size_t axis = random.below(3);
        Numbers counts(6);
        for (const Point& centre : cell_centres(0, 5))
            counts[static_cast<std::size_t>(centre[axis])] += is_full(centre) ? 1 : 0;
        Mesh mesh = bare_faces(5, is_full);
        if (random.one_in(2)) mesh = with_t_junctions(mesh, random);
        if (random.one_in(2)) mesh = reversed(mesh);
        Point normal{};
        normal[axis] = 1;
        EXPECT_EQ(layer_areas(shuffled(mesh, random), normal, {0, 1, 2, 3, 4, 5}), counts);
    });
}

TEST(Section, TheLayersOfADamagedMeshAddUpToItsVolume) {
    const Mesh whole = blob(3);
    double volume = 0;
    for (std::size_t i = 0; i < whole.faces.size(); ++i)
        volume += dot(cross(whole.triangle(i)[0], whole.triangle(i)[1]), whole.triangle(i)[2]) / 6;
    for_each_seed(12, [&](Random& random) {
        Mesh mesh = random.one_in(2) ? with_t_junctions(whole, random) : unshared(whole);
        for (Face& face : mesh.faces) std::swap(face[0], face[random.one_in(9) ? 1 : 0]);
        Numbers offsets;
        for (int i = -150; i < 150; ++i) offsets.push_back(i / 100.0);
        const Numbers areas = layer_areas(mesh, unit_vector(random.in_cube(1)), offsets);
        EXPECT_NEAR(std::reduce(areas.begin(), areas.end()) / 100, volume, 1e-3);
    });
}

TEST(Intersection, OfTwoPipesIsClosed) {
    Pose branch = turn_about(0, std::numbers::pi / 2);
    branch.shift = {0, 0, 3};
    EXPECT_GT(checked_length(pipe(32, 6), pipe(32, 3), branch), 7);
}

TEST(Intersection, OfBoxesAtACornerHasTheKnownLength) {
    for_each_seed(30, [](Random& random) {
        const Point corner{random.whole(1, 7) / 8, random.whole(1, 7) / 8, random.whole(1, 7) / 8};
        EXPECT_NEAR(checked_length(subdivided(cube()), with_t_junctions(subdivided(cube()), random),
                                   shifted_by(corner)),
                    2 * (3 - corner[0] - corner[1] - corner[2]), 1e-12);
    });
}

TEST(Intersection, IsClosedWhereverMeshesSharePlanesEdgesOrVertices) {
    for_each_seed(100, [](Random& random) {
        const auto any_solid = [&] {
            return random.one_of({cube(), subdivided(box(0, 2)),
                                  tetrahedron({{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {1, 1, 2}}}),
                                  blob(1)});
        };
        const Mesh a = any_solid();
        const Mesh b = unshared(any_solid());
        EXPECT_GE(checked_length(a, b, shifted_by(0.5 * random.on_lattice(1))), 0);
    });
}

TEST(Curves, BadInputIsRefused) {
    const Index unit(cube());
    expect_refusal([&] { return unit.section({0, 0, 0}, Numbers{0}); }, {"normal"});
    expect_refusal([&] { return unit.section({0, inf, 0}, Numbers{0}); }, {"normal"});
    expect_refusal([&] { return unit.section({0, 1, 0}, Numbers{0, nan}); }, {"offsets[1]"});
    expect_refusal([&] { return unit.intersection(Index::of_points({{}})); }, {"triangles"});
}

}  // namespace

}  // namespace gts_bbox::test
