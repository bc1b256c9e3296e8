// The forms that input may take, and what bad input is told.
#include <cstring>

#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

void expect_error(GtsBBStatus actual, GtsBBStatus expected, const std::string& cause) {
    EXPECT_EQ(actual, expected) << cause;
    EXPECT_NE(std::string(gts_bb_last_error()).find(cause), std::string::npos)
        << gts_bb_last_error();
}

/// Rows of `T` that start at an odd address and have `gap` bytes between them.
template <class T, class Row>
GtsBBArray scattered(const std::vector<Row>& rows, GtsBBType type, std::size_t gap,
                     std::vector<char>& bytes) {
    const std::size_t stride = 3 * sizeof(T) + gap;
    bytes.assign(1 + rows.size() * stride - gap, '\xff');
    for (std::size_t i = 0; i < 3 * rows.size(); ++i) {
        const auto value = static_cast<T>(rows[i / 3][i % 3]);
        std::memcpy(&bytes[1 + i / 3 * stride + i % 3 * sizeof(T)], &value, sizeof value);
    }
    return {&bytes[1], rows.size(), stride, type};
}

class Arguments : public testing::Test {
protected:
    GtsBBStatus build(const GtsBBArray* vertices, const GtsBBArray* faces) {
        GtsBBIndex* made = index;
        const GtsBBStatus status = gts_bb_index_new_triangles(vertices, faces, nullptr, &made);
        EXPECT_EQ(made, nullptr);
        return status;
    }

    Mesh mesh = cube();
    Index index{mesh};
    std::vector<Point> points{{0.25, 0.5, 2}, {0.5, 0.5, 0.75}};
    GtsBBList* list = nullptr;
};

TEST_F(Arguments, EveryTypeAndStrideGivesTheSameAnswers) {
    std::array<std::vector<char>, 7> bytes;
    for (const GtsBBArray& vertices :
         {scattered<float>(mesh.vertices, GTS_BB_FLOAT, 3, bytes[0]),
          scattered<double>(mesh.vertices, GTS_BB_DOUBLE, 9, bytes[1])}) {
        for (const GtsBBArray& faces :
             {scattered<std::int32_t>(mesh.faces, GTS_BB_INT32, 1, bytes[2]),
              scattered<std::uint32_t>(mesh.faces, GTS_BB_UINT32, 0, bytes[3]),
              scattered<std::int64_t>(mesh.faces, GTS_BB_INT64, 8, bytes[4]),
              scattered<std::uint64_t>(mesh.faces, GTS_BB_UINT64, 5, bytes[5])}) {
            const Index built([&](GtsBBIndex** made) {
                return gts_bb_index_new_triangles(&vertices, &faces, nullptr, made);
            });
            const GtsBBArray queries = scattered<float>(points, GTS_BB_FLOAT, 7, bytes[6]);
            std::array<double, 2> distances{};
            check(gts_bb_index_signed_distance(built, &queries, inf, nullptr, distances.data(),
                                               nullptr, nullptr, nullptr));
            EXPECT_EQ(distances, (std::array{1.0, -0.25}));
        }
    }
}

TEST_F(Arguments, TheIndexOwnsACopyAndDescribesItself) {
    mesh = {};
    std::array<double, 6> bounds{};
    check(gts_bb_index_bounds(index, bounds.data()));
    EXPECT_EQ(bounds, (std::array<double, 6>{0, 0, 0, 1, 1, 1}));
    EXPECT_EQ(gts_bb_index_count(index), 12U);
    EXPECT_EQ(gts_bb_index_count(nullptr) + gts_bb_index_bytes(nullptr), 0U);
    const Index large(blob(6));
    EXPECT_TRUE(large.is_closed());
    EXPECT_GT(gts_bb_index_bytes(large), 72 * gts_bb_index_count(large));
    EXPECT_LT(gts_bb_index_bytes(large), 200 * gts_bb_index_count(large));
}

TEST_F(Arguments, BadGeometryNamesTheElement) {
    for (const auto& [value, cause] : {std::pair{nan, "that is NaN"},
                                       {-inf, "that is infinite"},
                                       {1e101, "1e+101, beyond the limit"}}) {
        Mesh broken = mesh;
        broken.vertices[5][1] = value;
        expect_error(build(Rows(broken.vertices), Rows(broken.faces)), GTS_BB_ERROR_GEOMETRY,
                     cause);
        expect_error(gts_bb_index_refit(index, Rows(moved(broken, {9, 9, 9}).vertices), nullptr),
                     GTS_BB_ERROR_GEOMETRY, "gts_bb_index_refit: vertices[5] has");
    }
    expect_error(gts_bb_index_refit(index, Rows(points), nullptr), GTS_BB_ERROR_ARGUMENT,
                 "2 vertices, but the index was built from 8");
    EXPECT_EQ(index.signed_distance(points), (std::vector{1.0, -0.25}));

    mesh.faces[7][2] = 8;
    expect_error(build(Rows(mesh.vertices), Rows(mesh.faces)), GTS_BB_ERROR_GEOMETRY,
                 "triangles[7] refers to vertex 8, but there are 8");
    const std::array<std::int64_t, 3> negative{0, -1, 2};
    const GtsBBArray faces{negative.data(), 1, 0, GTS_BB_INT64};
    expect_error(build(Rows(mesh.vertices), &faces), GTS_BB_ERROR_GEOMETRY,
                 "triangles[0] refers to vertex -1");
    expect_error(build(Rows(mesh.vertices), nullptr), GTS_BB_ERROR_ARGUMENT,
                 "8 vertices do not make whole triangles");

    GtsBBIndex* boxes = nullptr;
    expect_error(
        gts_bb_index_new_boxes(Rows(std::vector<Box3>{{}, {{0, 1, 0}, {}}}), nullptr, &boxes),
        GTS_BB_ERROR_GEOMETRY, "boxes[1] has its low corner above");
}

TEST_F(Arguments, BadArraysAreRefusedBeforeTheyAreRead) {
    const void* data = points.data();
    const auto with_vertices = [&](GtsBBArray vertices) {
        return build(&vertices, Rows(mesh.faces));
    };
    const auto with_faces = [&](GtsBBArray faces) { return build(Rows(mesh.vertices), &faces); };
    expect_error(build(nullptr, nullptr), GTS_BB_ERROR_ARGUMENT, "vertices is NULL");
    expect_error(with_vertices({nullptr, 8, 0, GTS_BB_DOUBLE}), GTS_BB_ERROR_ARGUMENT,
                 "its data is NULL");
    expect_error(with_vertices({data, 8, 16, GTS_BB_DOUBLE}), GTS_BB_ERROR_ARGUMENT,
                 "stride 16, less than the 24");
    expect_error(with_vertices({data, 8, 0, GTS_BB_INT32}), GTS_BB_ERROR_ARGUMENT,
                 "vertices has type 3");
    expect_error(with_vertices({data, 8, SIZE_MAX - 23, GTS_BB_DOUBLE}), GTS_BB_ERROR_LIMIT,
                 "overflows");
    expect_error(with_vertices({data, SIZE_MAX / 8, 0, GTS_BB_DOUBLE}), GTS_BB_ERROR_LIMIT,
                 "overflows");
    // With 32 bits, the size of so many rows overflows first.
    constexpr bool is_wide = sizeof(std::size_t) > 4;
    constexpr std::size_t too_many = is_wide ? std::size_t{UINT32_MAX} + 1 : SIZE_MAX;
    expect_error(with_vertices({data, too_many, 0, GTS_BB_FLOAT}), GTS_BB_ERROR_LIMIT,
                 is_wide ? "vertices are more than" : "overflows");
    expect_error(with_faces({data, 1, 0, GTS_BB_FLOAT}), GTS_BB_ERROR_ARGUMENT,
                 "not an integer type");
    expect_error(with_faces({data, GTS_BB_MAX_PRIMITIVES + 1, 0, GTS_BB_INT32}), GTS_BB_ERROR_LIMIT,
                 is_wide ? "500000001 triangles" : "overflows");
    expect_error(gts_bb_index_new_points(Rows(points), nullptr, nullptr), GTS_BB_ERROR_ARGUMENT,
                 "index is NULL");
}

TEST_F(Arguments, BadParameters) {
    const auto bad = GTS_BB_ERROR_ARGUMENT;
    expect_error(gts_bb_index_contains(nullptr, Rows(points), nullptr, nullptr), bad,
                 "index is NULL");
    expect_error(gts_bb_index_contains(index, nullptr, nullptr, nullptr), bad, "points is NULL");
    expect_error(gts_bb_index_within(index, Rows(points), -1, nullptr, &list), bad, "radius is -1");
    expect_error(gts_bb_index_within(index, Rows(points), 1, nullptr, nullptr), bad,
                 "list is NULL");
    expect_error(gts_bb_index_nearest(index, Rows(points), 1, nan, nullptr, nullptr, nullptr), bad,
                 "max_distance is nan");
    expect_error(
        gts_bb_index_nearest(index, Rows(points), SIZE_MAX / 8, 1, nullptr, nullptr, nullptr),
        GTS_BB_ERROR_LIMIT, "overflows");
    expect_error(gts_bb_index_self_pairs(index, 2, nullptr, &list), bad, "test is 2");
    expect_error(gts_bb_index_pairs(index, nullptr, GTS_BB_TEST_BOXES, nullptr, &list), bad,
                 "other is NULL");

    GtsBBRays rays = gts_bb_rays(Rows(points), Rows(mesh.vertices));
    expect_error(gts_bb_index_raycast_any(index, &rays, nullptr, nullptr), bad,
                 "2 origins, but 8 targets");
    rays = {Rows(points), Rows(points), 2, 1, GTS_BB_DIRECTIONS};
    expect_error(gts_bb_index_raycast_any(index, &rays, nullptr, nullptr), bad, "t_min is 2");
    rays.form = 7;
    expect_error(gts_bb_index_raycast_any(index, &rays, nullptr, nullptr), bad, "form 7");

    GtsBBDistanceStats stats;
    GtsBBHausdorff farthest;
    expect_error(gts_bb_index_distance_stats(index, index, 0, nullptr, &stats), bad,
                 "spacing is 0");
    expect_error(gts_bb_index_distance_stats(index, index, 1e-300, nullptr, &stats),
                 GTS_BB_ERROR_LIMIT, "more than 2^32");
    expect_error(gts_bb_index_hausdorff(index, index, 1e-15, nullptr, &farthest),
                 GTS_BB_ERROR_LIMIT, "tolerance is 1e-15");
}

TEST_F(Arguments, OptionsFromALaterReleaseWorkUnlessTheyUseItsFields) {
    struct {
        GtsBBOptions known;
        std::uint64_t later;
    } options{};
    const auto query = [&] {
        return gts_bb_index_contains(index, Rows(points), &options.known, nullptr);
    };
    expect_error(query(), GTS_BB_ERROR_ARGUMENT, "options has size 0");
    options.known.size = sizeof options;
    EXPECT_EQ(query(), GTS_BB_OK);
    options.later = 1;
    expect_error(query(), GTS_BB_ERROR_ARGUMENT, "does not have");
}

TEST_F(Arguments, QueriesThatNeedTriangles) {
    const Index cloud(
        [&](GtsBBIndex** made) { return gts_bb_index_new_points(Rows(points), nullptr, made); });
    const GtsBBRays rays = gts_bb_rays(Rows(points), Rows(points));
    GtsBBHausdorff farthest;
    for (const GtsBBStatus status : {gts_bb_index_contains(cloud, Rows(points), nullptr, nullptr),
                                     gts_bb_index_is_closed(cloud, nullptr),
                                     gts_bb_index_raycast_all(cloud, &rays, nullptr, &list),
                                     gts_bb_index_hausdorff(cloud, index, 1, nullptr, &farthest)}) {
        expect_error(status, GTS_BB_ERROR_KIND, "needs triangles, but index holds points");
    }
    expect_error(gts_bb_index_self_pairs(cloud, GTS_BB_TEST_EXACT, nullptr, &list),
                 GTS_BB_ERROR_KIND, "index holds points");
}

TEST_F(Arguments, AnUnusableRowSpoilsOnlyItself) {
    for (const double bad : {nan, inf, -1e300}) {
        std::vector<Point> rows(300, points[1]);
        rows[0][2] = bad;
        const std::vector<Point> up(300, {0, 0, 1});
        const GtsBBRays rays = gts_bb_rays(Rows(rows), Rows(up));
        for (const Answers& found :
             {index.closest(rows), index.nearest(rows, 1), index.raycast(rays)}) {
            EXPECT_TRUE(std::isnan(found.values[0]));
            EXPECT_EQ(found.ids[0], -1);
            EXPECT_EQ(found.values[1], 0.25);
        }
        EXPECT_TRUE(std::isnan(index.closest(rows).points[0][0]));
        EXPECT_TRUE(std::isnan(index.signed_distance(rows)[0]));
        EXPECT_TRUE(std::isnan(index.winding_number(rows)[0]));
        EXPECT_EQ(std::ranges::count(index.contains(rows), 1), 299);
        EXPECT_EQ(std::ranges::count(index.raycast_any(gts_bb_segments(Rows(up), Rows(rows))), 1),
                  299);
        const std::vector<Box3> boxes{{rows[0], {2, 2, -1}}, {rows[1], {2, 2, 2}}};
        for (const Table& found : {index.within(rows, 1), index.raycast_all(rays),
                                   index.overlap(boxes, GTS_BB_TEST_EXACT)}) {
            EXPECT_TRUE(found[0].empty());
            EXPECT_FALSE(found[1].empty());
        }
    }
}

TEST_F(Arguments, EmptyIndexesAndBatches) {
    const Index empty{Mesh{}};
    const GtsBBRays rays = gts_bb_rays(Rows(points), Rows(points));
    EXPECT_EQ(empty.closest(points).entry(0), Entry(inf, -1));
    EXPECT_EQ(empty.raycast(rays).entry(0), Entry(inf, -1));
    EXPECT_EQ(empty.signed_distance(points)[0], inf);
    EXPECT_EQ(empty.winding_number(points)[0], 0);
    EXPECT_EQ(empty.within(points, inf), Table(2));
    EXPECT_EQ(index.pairs(empty, GTS_BB_TEST_EXACT), Table(12));
    EXPECT_EQ(empty.self_pairs(GTS_BB_TEST_EXACT), Table());
    EXPECT_EQ(index.hausdorff(empty, 1).id, -1);
    EXPECT_TRUE(std::isnan(empty.distance_stats(index, 1).mean));
    EXPECT_TRUE(std::isnan(index.distance_stats(empty, 1).mean));
    EXPECT_EQ(gts_bb_index_refit(empty, Rows(std::vector<Point>()), nullptr), GTS_BB_OK);

    EXPECT_TRUE(index.closest({}).values.empty());
    EXPECT_TRUE(index.nearest(points, 0).values.empty());
    EXPECT_EQ(index.overlap({}, GTS_BB_TEST_BOXES), Table());
}

}  // namespace
}  // namespace gts_bbox::test
