// One index against another that moves.
#include "contact/primitive_pair.hpp"
#include "runtime/work.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

bool collides(const Index& a, const Index& b, const Pose& pose, double margin = 0) {
    return a.collides(b, PoseArray({pose}), margin, a.options)[0] != 0;
}

double clearance(const Index& a, const Index& b, const Pose& pose) {
    return a.clearance(b, PoseArray({pose})).distance[0];
}

/// Each triangle of a mesh stands for itself, its first corner, its first edge, or its box.
struct Part {
    Shape shape;
    Mesh mesh;

    [[nodiscard]] Primitive operator[](std::size_t id) const {
        const auto [a, b, c] = mesh.triangle(id);
        const Box3 box = bounds_of(mesh.triangle(id));
        const std::array<Triangle, 4> forms{
            {{a, a, a}, {a, b, b}, {a, b, c}, {box.low, box.high, box.high}}};
        return {shape, forms[static_cast<std::size_t>(shape)]};
    }

    [[nodiscard]] Index index() const {
        Points corners;
        for (std::size_t id = 0; id < mesh.faces.size(); ++id)
            std::copy_n((*this)[id].corners.begin(), corner_count(shape),
                        std::back_inserter(corners));
        if (shape == Shape::box)
            return Index(Index::from_boxes(
                GtsBBArray{corners.data(), corners.size() / 2, 0, GTS_BB_DOUBLE}));
        if (shape == Shape::point) return Index::of_points(corners);
        return Index(shape == Shape::segment ? Index::from_segments(corners)
                                             : Index::from_triangles(corners));
    }
};

Pose nasty_pose(Random& random, const Mesh& fixed, const Mesh& moving) {
    Pose pose = random.one_in(3) ? shifted_by({}) : any_rotation(random.bits());
    if (random.one_in(4)) pose.rows = {{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}};
    if (random.one_in(4)) {
        for (Point& row : pose.rows) row = vec_cast<double>(vec_cast<float>((1 + 4e-6) * row));
    }
    if (!random.one_in(5))
        pose.shift = nasty_point(random, fixed) -
                     pose.turn(moving.vertices[random.below(moving.vertices.size())]);
    return pose;
}

TEST(Collision, EqualsBruteForceOnTheMovedVertices) {
    for_each_seed(400, [](Random& random) {
        const auto any_shape = [&] {
            return random.one_of({Shape::point, Shape::segment, Shape::triangle, Shape::triangle});
        };
        const Part a{random.one_in(8) ? Shape::box : any_shape(), nasty_mesh(random, 60)};
        const Part b{any_shape(), random.one_in(2) ? a.mesh : nasty_mesh(random, 60)};
        const Pose pose = nasty_pose(random, a.mesh, b.mesh);
        const Part there{b.shape, posed(b.mesh, pose)};

        std::tuple<double, std::int64_t, std::int64_t> least{inf, -1, -1};
        Table meeting(a.mesh.faces.size());
        Table boxes_meeting(a.mesh.faces.size());
        for (std::size_t i = 0; i < a.mesh.faces.size(); ++i) {
            for (std::size_t j = 0; j < b.mesh.faces.size(); ++j) {
                if (overlaps(bounds_of(a[i].corners), bounds_of(there[j].corners)))
                    boxes_meeting[i].emplace_back(0, j);
                const bool do_meet = intersects(a[i], there[j]);
                if (do_meet) meeting[i].emplace_back(0, j);
                if (do_meet || std::get<0>(least) > 0)
                    least = std::min(least, {do_meet ? 0 : distance_between(a[i], there[j]), i, j});
            }
        }
        const auto [distance, id, other_id] = least;
        Index first = a.index();
        const Index second = b.index();
        const PoseArray poses({pose});
        first.options.solid = GTS_BB_SOLID_NEVER;
        const auto found =
            first.clearance(second, poses, random.one_of({inf, distance}), first.options);
        ASSERT_EQ(std::tuple(found.distance[0], found.id[0], found.other_id[0]), least);
        ASSERT_EQ(collides(first, second, pose), distance == 0);
        ASSERT_EQ(collides(first, second, pose, std::nextafter(distance, 0)), distance == 0);
        ASSERT_TRUE(collides(first, second, pose, distance));

        first.options = {};
        const Points ends = points_of({found.point[0], found.other_point[0]});
        const double error =
            0x1p-44 * (magnitude(a.mesh.bounds()) + magnitude(there.mesh.bounds())) + 0x1p-500;
        ASSERT_NEAR(norm(ends[1] - ends[0]), distance, error);
        ASSERT_LE(first.closest({ends[0]}).values[0], error);
        ASSERT_LE(there.index().closest({ends[1]}).values[0], error);

        first.options.pose = &poses;
        ASSERT_EQ(first.pairs(second, GTS_BB_TEST_EXACT), meeting);
        ASSERT_EQ(first.pairs(second, GTS_BB_TEST_BOXES), boxes_meeting);
        count_cases(1);
    });
}

TEST(Collision, TheNearestPointsMayLieInsideTwoEdges) {
    const double gap = 1e-4;
    const Index a(Mesh{{{-1, 0, 0}, {1.3, 0, 0}, {0, 0, -1}}, {{0, 1, 2}}});
    const Index b(Mesh{{{0.1234, -1, gap}, {0.1234, 1.7, gap}, {0.1234, 0, 1}}, {{0, 1, 2}}});
    const auto found = a.clearance(b);
    EXPECT_DOUBLE_EQ(found.distance, gap);
    EXPECT_LT(norm(Point{found.point} - Point{0.1234, 0, 0}), 1e-15);
    EXPECT_LT(norm(Point{found.other_point} - Point{0.1234, 0, gap}), 1e-15);
    EXPECT_EQ(a.clearance(b, gap / 2).id, -1);
}

TEST(Collision, CubesFaceToFaceAndJustApart) {
    const Index box(cube());
    EXPECT_TRUE(collides(box, box, shifted_by({1, 0, 0})));
    EXPECT_EQ(clearance(box, box, shifted_by({1, 0, 0})), 0);
    EXPECT_FALSE(collides(box, box, shifted_by({1 + 1e-12, 0, 0})));
    EXPECT_NEAR(clearance(box, box, shifted_by({1 + 1e-12, 0, 0})), 1e-12, 3e-16);
}

TEST(Collision, APartInsideTheOtherCountsOnlyAsASolid) {
    Index large(moved(cube(), {-5, -5, -5}, 10));
    Index small(joined(moved(cube(), {100, 0, 0}), cube()));
    Index cloud = Index::of_points({{100, 0, 0}, {1, 1, 1}});
    const Pose pose{any_rotation().rows, {1, 0, 0}};
    for (Index* part : {&small, &cloud}) {
        for (const bool is_solid : {false, true}) {
            large.options.solid = part->options.solid =
                is_solid ? GTS_BB_SOLID_ALWAYS : GTS_BB_SOLID_NEVER;
            EXPECT_EQ(collides(large, *part, pose), is_solid);
            EXPECT_EQ(collides(*part, large, pose), is_solid);
            EXPECT_FALSE(collides(large, *part, {pose.rows, {20, 0, 0}}));
        }
    }
    Index hollow(
        joined(moved(cube(), {-6, -6, -6}, 12), reversed(moved(cube(), {-5, -5, -5}, 10))));
    hollow.options.solid = 1;
    EXPECT_FALSE(collides(hollow, small, pose));
}

template <class Work>
double steps_of(Work work) {
    const std::uint64_t before = steps_spent();
    work();
    return static_cast<double>(steps_spent() - before);
}

TEST(Collision, AFarTriangleCostsNothingWhicheverIsAsked) {
    const Index scan(blob(6));
    const Index stray(Mesh{{{9, 0, 0}, {9, 1, 0}, {9, 0, 1}}, {{0, 1, 2}}});
    EXPECT_LT(steps_of([&] { return scan.pairs(stray, GTS_BB_TEST_EXACT); }), 10);
    EXPECT_LT(steps_of([&] { return stray.pairs(scan, GTS_BB_TEST_EXACT); }), 10);
}

TEST(Collision, MapCoordinatesAndTinyPartsChangeNeitherAnswersNorWork) {
    const Mesh ball = blob(5);
    const Point site{5e5, 5e6, 100};
    const Pose pose{any_rotation().rows, {2.7, 0.3, 0.1}};
    double at_home = 0;
    double far_away = 0;
    const Index plain(ball);
    const Index surveyed(moved(ball, site));
    const Index tiny(moved(ball, {}, 1e-6));
    // The first part that may be within another has the solid worked out.
    std::ignore = clearance(plain, tiny, {pose.rows, {}});
    const double usual = steps_of([&] { at_home = clearance(plain, plain, pose); });
    EXPECT_LT(steps_of([&] {
                  far_away = clearance(surveyed, surveyed,
                                       {pose.rows, pose.shift + site - pose.turn(site)});
              }),
              1.5 * usual);
    EXPECT_NEAR(far_away, at_home, 1e-8);
    for (const Point& place : {pose.shift, ball.vertices[99] + Point{1e-5, 1e-5, 1e-5}}) {
        EXPECT_LT(steps_of([&] {
                      far_away = clearance(plain, tiny, {pose.rows, place});
                  }),
                  1.5 * usual);
        EXPECT_NEAR(far_away, plain.closest({place}).values[0], 2e-6);
    }
}

TEST(Collision, ABadMatrixIsNamed) {
    const Index box(cube());
    const std::array<float, 16> good{1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const auto message = [&](std::initializer_list<std::pair<int, float>> changes) {
        std::vector matrices(40, good);
        for (const auto& [place, value] : changes)
            matrices[17][place] = matrices[33][place] = value;
        const gts_bb::Poses poses = gts_bb::Poses::of_4x4(matrices);
        const GtsBBStatus status = gts_bb_index_collides(box, box, &poses, 0, nullptr, nullptr);
        return status == GTS_BB_ERROR_GEOMETRY ? std::string(gts_bb_last_error()) : "";
    };
    const std::string start = "gts_bb_index_collides: poses[17] ";
    EXPECT_EQ(message({{0, 1.000001F}}), "");
    EXPECT_EQ(message({{0, -1.001F}}), "");
    EXPECT_EQ(message({{0, 0}}), start + "is singular");
    EXPECT_EQ(message({{3, NAN}}), start + "has a number that is not finite, or is beyond 1e100");
    EXPECT_EQ(message({{3, 0}, {12, 3}}),
              start + "seems transposed, with the shift in its last row");
    EXPECT_EQ(message({{12, 3}}), start + "has a last row that is not 0 0 0 1");

    const Index boxes = Index::of_boxes({cube().bounds()});
    EXPECT_TRUE(box.collides(boxes));
    EXPECT_THROW(collides(box, boxes, any_rotation()), gts_bb::Error);
}

TEST(Collision, EachRowHasItsOwnMargin) {
    const Index index(cube());
    const Pose apart = shifted_by({1.5, 0, 0});
    gts_bb::Options options;
    options.set_limits(std::vector{0.25, 0.5, 2.0});
    const PoseArray poses({apart, apart, apart});
    EXPECT_EQ(index.collides(index, poses, 0, options), (Flags{0, 1, 1}));
    EXPECT_EQ(index.collides(index, poses, 0.4, options), (Flags{0, 0, 0}));
}

}  // namespace
}  // namespace gts_bbox::test
