// Calls as other programs make them: from callbacks, from C++ ranges, and one row at a time.
#include <bit>
#include <cstring>

#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

TEST(Hosts, AProgressFunctionMayAskForWhatItsThreadIsWorkingOut) {
    Random random(1);
    Index sieve(without(blob(6), [&](const Triangle&) { return random.one_in(5); }));
    struct Watch {
        const Index& index;
        std::vector<double> seen;
    } watch{sieve, {}};
    gts_bb::Options options;
    options.threads = 1;
    options.progress_data = &watch;
    options.progress = [](std::size_t, std::size_t, void* data) {
        Watch& own = *static_cast<Watch*>(data);
        if (own.seen.empty()) own.seen = own.index.winding_number(Points(2000));
        return 0;
    };
    sieve.options.threads = 4;
    const std::vector<double> found = sieve.plain().winding_number(Points(2000), options);
    EXPECT_EQ(watch.seen, found);
    EXPECT_NEAR(found[0], 0.8, 0.03);
}

TEST(Views, AnArrayOfCornersIsATriangleAndAQuadIsRefused) {
    EXPECT_EQ(Index::from_triangles(std::vector<std::array<gts_bb::Point, 3>>(6)).size(), 6);
    EXPECT_EQ(Index::from_triangles(std::vector<std::array<float, 9>>(6)).size(), 6);
    EXPECT_EQ(Index::from_segments(std::vector<std::array<gts_bb::Point, 2>>(6)).size(), 6);
    expect_refusal(
        [] { return Index::from_triangles(cube().vertices, std::vector<std::array<int, 4>>(6)); },
        {"triangles"});
}

TEST(Views, KeepTheirTemporariesAlive) {
    const auto rays = gts_bb::rays(Points(100, {0.5, 0.25, 3}), Points(100, {0, 0, -1}));
    const auto poses =
        gts_bb::Poses::of_4x4(std::vector<double>{1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    const std::vector<Points> litter(8, Points(100, {9, 9, 9}));
    const gts_bb::Index unit = Index(cube());
    EXPECT_EQ(unit.raycast(rays).t, std::vector<double>(100, 2));
    EXPECT_EQ(unit.clearance(unit, poses).distance[0], 2);
    static_assert(!std::is_convertible_v<decltype(gts_bb::rays(Points(), Points())), GtsBBRays>);
}

TEST(SizedStructs, ALaterReleasesMayBeLonger) {
    const Index unit(cube());
    struct {
        GtsBBReport known;
        std::uint64_t tail;
    } report{};
    std::memset(&report, 0xAB, sizeof report);
    report.known.size = sizeof report;
    ASSERT_EQ(gts_bb_index_inspect(unit, nullptr, &report.known), GTS_BB_OK);
    EXPECT_EQ(std::tuple(report.known.size, report.known.shells), std::tuple(sizeof report, 1));

    struct {
        GtsBBGrid known;
        std::uint64_t tail;
    } grid{gts_bb::grid({}, {1, 1, 1}, {1, 1, 1}), 0};
    grid.known.size = sizeof grid;
    EXPECT_EQ(unit.contains_grid(grid.known), Flags{1});
    grid.tail = 1;
    EXPECT_THROW(std::ignore = unit.contains_grid(grid.known), gts_bb::Error);
}

TEST(OneAtATime, GivesTheBitsOfTheBatch) {
    for_each_seed(100, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, random.one_in(10) ? 300 : 60);
        const gts_bb::Index index = Index(mesh);
        Points points(40);
        Points directions;
        for (Point& p : points) {
            p = nasty_point(random, mesh);
            directions.push_back(nasty_point(random, mesh) - p);
        }
        const auto near = index.signed_distance(points);
        const std::vector<std::int64_t> ids = index.closest(points).id;
        const Flags inside = index.contains(points);
        const auto hits = index.raycast(gts_bb::rays(points, directions));
        const std::vector<double> winding = index.winding_number(points);
        const auto bits = [](const auto&... x) {
            return std::array{std::bit_cast<std::uint64_t>(x)...};
        };
        for (std::size_t i = 0; i < points.size(); ++i) {
            const gts_bb::Point& p = points[i];
            const auto one = index.signed_distance(p);
            const auto hit = index.raycast(p, directions[i]);
            ASSERT_EQ(bits(one.distance, one.id, one.point[1], hit.t, hit.id, hit.barycentric[1],
                           index.winding_number(p)),
                      bits(near.distance[i], near.id[i], near.point[i][1], hits.t[i], hits.id[i],
                           hits.barycentric[i][1], winding[i]));
            ASSERT_EQ(index.closest(p).id, ids[i]);
            ASSERT_EQ(index.contains(p), inside[i] != 0);
            ASSERT_EQ(index.raycast_any(p, directions[i]), hit.id >= 0);
        }
    });
}

TEST(Skips, ARayMaySkipBothFacesThatItJoins) {
    const Mesh mesh = blob(2);
    const gts_bb::Index index = Index(mesh);
    const Points starts{centroid(mesh.triangle(3))};
    const Points ends{centroid(mesh.triangle(100))};
    GtsBBRays rays = gts_bb::segments(starts, ends);
    rays.t_min = -0.01;
    rays.t_max = 1.01;
    EXPECT_EQ(index.raycast(rays, gts_bb::Options().set_skip(std::vector{3})).id[0], 100);
    EXPECT_EQ(index.raycast(rays, gts_bb::Options().set_skip(std::vector{100, 3})).id[0], -1);
    const auto three = index.nearest(starts, 3).id;
    EXPECT_EQ(
        index.closest(starts, inf, gts_bb::Options().set_skip(std::vector{three[1], three[0]}))
            .id[0],
        three[2]);
}

TEST(Nearest, OfCloudsIsThatOfSorting) {
    for_each_seed(40, [](Random& random) {
        Points cloud(random.one_of({20, 300, 3000}));
        const double flatness = random.one_of({1.0, 0.0, 1e-3});
        const bool has_ties = random.one_in(2);
        for (Point& p : cloud) {
            p = has_ties ? 0.125 * random.on_lattice(8)
                         : random.in_cube(random.one_in(9) ? 0.01 : 1);
            p[2] *= flatness;
        }
        Points queries(300);
        for (Point& p : queries)
            p = random.one_in(2) ? cloud[random.below(cloud.size())]
                                 : random.in_cube(random.one_in(20) ? 100 : 1);
        const std::size_t k = random.one_of({2, 8, 19, 32, 70});
        const double limit = random.one_of({inf, inf, 0.25});
        const Answers found = Index::of_points(cloud).nearest(queries, k, limit);
        for (std::size_t row = 0; row < queries.size(); ++row) {
            std::vector<Entry> all(k, {inf, -1});
            for (std::size_t id = 0; id < cloud.size(); ++id) {
                if (const double distance = norm(cloud[id] - queries[row]); distance <= limit)
                    all.emplace_back(distance, id);
            }
            std::ranges::partial_sort(all, all.begin() + static_cast<std::ptrdiff_t>(k));
            for (std::size_t i = 0; i < k; ++i) ASSERT_EQ(found.entry(row * k + i), all[i]);
        }
    });
}

}  // namespace

}  // namespace gts_bbox::test
