// Parameters by row, facings, and cancelling.
#include <cstring>
#include <numeric>
#include <thread>

#include "geometry/ray.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

int sum_of_facings(const gts_bb::List::Row& row) {
    return std::accumulate(row.facings, row.facings + row.size, 0);
}

TEST(ByRow, LimitsAndSkipsFilterTheFullAnswer) {
    for_each_seed(100, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, 150);
        Index index(mesh);
        Points points(random.one_of({20, 300}));
        std::ranges::generate(points, [&] { return nasty_point(random, mesh); });
        Table expected = index.within(points, inf);
        std::vector<double> limits;
        std::vector<std::int64_t> skipped;
        for (std::vector<Entry>& row : expected) {
            limits.push_back(row[random.below(row.size())].first);
            skipped.push_back(random.one_in(4) ? -1 : row[0].second);
            std::erase_if(row, [&](const Entry& entry) {
                return entry.first > limits.back() || entry.second == skipped.back();
            });
        }
        const Rows limit_rows(limits);
        const Rows skip_rows(skipped);
        index.options.limits = limit_rows;
        index.options.skip = skip_rows;
        ASSERT_EQ(index.within(points, inf), expected);
        const Answers closest = index.closest(points);
        const std::size_t k = random.one_of({2, 140});
        const Answers nearest = index.nearest(points, k);
        for (std::size_t row = 0; row < points.size(); ++row) {
            expected[row].resize(k, {inf, -1});
            ASSERT_EQ(closest.entry(row), expected[row][0]);
            for (std::size_t i = 0; i < k; ++i)
                ASSERT_EQ(nearest.entry(row * k + i), expected[row][i]);
        }
        count_cases(points.size());
    });
}

TEST(ByRow, RaysSkipCullAndEnd) {
    for_each_seed(100, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, 100);
        Index index(mesh);
        Points starts(20);
        Points ends(20);
        std::vector<float> limits(20);
        for (Points* points : {&starts, &ends})
            std::ranges::generate(*points, [&] { return nasty_point(random, mesh); });
        std::ranges::generate(limits, [&] { return random.one_of({-1.0F, 0.5F, 1.0F, 9.0F}); });
        const GtsBBRays rays = gts_bb::segments(starts, ends);
        const std::vector<std::int64_t> skipped = index.raycast(rays).ids;
        const Rows limit_rows(limits);
        const Rows skip_rows(skipped);
        index.options.limits = limit_rows;
        index.options.skip = skip_rows;
        index.options.cull = random.one_of({GTS_BB_CULL_NONE, GTS_BB_CULL_BACK, GTS_BB_CULL_FRONT});
        const int culled = std::array{0, -1, 1}[index.options.cull];
        const Answers first = index.raycast(rays);
        const Flags any = index.raycast_any(rays);
        const Table all = index.raycast_all(rays);
        for (std::size_t row = 0; row < starts.size(); ++row) {
            Entry expected{inf, -1};
            for (std::int64_t id = 0; id < std::ssize(mesh.faces); ++id) {
                const auto hit = hit_triangle(
                    {starts[row], starts[row], ends[row], 0, std::min(limits[row], 1.0F)},
                    mesh.triangle(id));
                if (hit && id != skipped[row] && hit->facing != culled)
                    expected = std::min(expected, {hit->t, id});
            }
            ASSERT_EQ(first.entry(row), expected);
            ASSERT_EQ(any[row], expected.second >= 0);
            ASSERT_EQ(all[row].empty() ? Entry(inf, -1) : all[row][0], expected);
        }
        count_cases(starts.size());
    });
}

TEST(ByRow, RaysLeaveTheirOwnFace) {
    const Mesh mesh = turned(cube());
    Points origins;
    Points inward;
    std::vector<std::uint32_t> own(12);
    std::iota(own.begin(), own.end(), 0);
    for (const std::uint32_t id : own) {
        origins.push_back(centroid(mesh.triangle(id)));
        inward.push_back(-1.0 * unit_vector(vector_area(mesh.triangle(id))));
    }
    Index index(mesh);
    const Rows skip_rows(own);
    index.options.skip = skip_rows;
    for (const double t : index.raycast(gts_bb::rays(origins, inward)).values)
        EXPECT_NEAR(t, 1, 1e-14);
}

TEST(ByRow, BadOptionsAreNamed) {
    Index index(cube());
    const Points points(2, {2, 0, 0});
    const auto message = [](auto query) {
        try {
            std::ignore = query();
        } catch (const gts_bb::Error& error) {
            EXPECT_EQ(error.status, GTS_BB_ERROR_ARGUMENT);
            return std::string(std::strchr(error.what(), ' ') + 1);
        }
        return std::string();
    };
    std::vector<double> limits{nan, 5};
    const Rows rows(limits);
    index.options.limits = rows;
    EXPECT_TRUE(std::isnan(index.closest(points).values[0]));
    EXPECT_EQ(index.closest(points, 0.5).entry(1), Entry(inf, -1));
    EXPECT_EQ(message([&] { return index.contains(points); }),
              "options sets limits, which has no meaning here");
    EXPECT_EQ(message([&] { return index.closest({{}}); }),
              "limits has 2 rows, but the query has 1");
    limits[1] = -2;
    EXPECT_EQ(message([&] { return index.within(points, 1); }),
              "the limit of row 1 is -2, but must be 0 or more");
    index.options = {};
    index.options.skip = rows;
    EXPECT_EQ(message([&] { return index.closest(points); }),
              "skip has type 1, which is not an integer type");
    index.options = {};
    index.options.cull = 3;
    EXPECT_EQ(message([&] { return index.raycast_any(gts_bb::rays(points, points)); }),
              "cull is 3, which is not a GtsBBCull");
}

TEST(Facings, EnteringLeavingAndGrazing) {
    const Points origins{{-1, 0.25, 0.5}, {-1, -1, -1}, {-1, 1, 0.5}};
    const Points directions{{1, 0, 0}, {1, 1, 1}, {1, -1, 0}};
    const gts_bb::List hits = Index(cube()).plain().raycast_all(gts_bb::rays(origins, directions));
    const auto facings = [&](std::size_t row) {
        return std::vector<int>(hits[row].facings, hits[row].facings + hits[row].size);
    };
    EXPECT_EQ(facings(0), (std::vector{1, -1}));
    EXPECT_EQ(facings(1), (std::vector{1, -1}));
    EXPECT_EQ(facings(2), std::vector{0});
}

// Lattice lines run through the vertices and edges of these solids, and along their faces.
TEST(Facings, AddUpToZeroAlongAnyLine) {
    for_each_seed(60, [](Random& random) {
        Mesh mesh = joined(cube(), moved(cube(), {1, 0, 0}));
        for (std::size_t i = random.below(6); i > 0; --i)
            mesh =
                joined(mesh, moved(subdivided(cube()), random.on_lattice(1), random.whole(1, 2)));
        Points origins(200);
        Points directions(200);
        std::ranges::generate(origins, [&] { return 0.5 * random.on_lattice(3); });
        std::ranges::generate(directions, [&] { return random.on_lattice(2); });
        GtsBBRays lines = gts_bb::rays(origins, directions);
        lines.t_min = -inf;
        const gts_bb::List hits = Index(mesh).plain().raycast_all(lines);
        for (std::size_t row = 0; row < hits.size(); ++row) ASSERT_EQ(sum_of_facings(hits[row]), 0);
        count_cases(hits.size());
    });
}

TEST(Overlap, ABoxMayHaveInfiniteSides) {
    const Index index(turned(blob(3)));
    for (const GtsBBTest test : {GTS_BB_TEST_BOXES, GTS_BB_TEST_EXACT}) {
        const auto slab = [&](double side) {
            return index.overlap({{{-side, -side, 0}, {side, side, 0.01}}}, test);
        };
        EXPECT_GT(slab(9)[0].size(), 20U);
        EXPECT_EQ(slab(inf), slab(9));
        EXPECT_EQ(slab(std::numeric_limits<double>::max()), slab(9));
    }
}

/// Lets the first report pass, slowly enough that the next is due, and cancels at that one.
class Cancelling : public testing::Test {
protected:
    Cancelling() {
        options.threads = 1;
        options.progress_data = &reports;
        options.progress = [](std::size_t done, std::size_t total, void* count) {
            if (++*static_cast<int*>(count) > 1) return static_cast<int>(done < total);
            std::this_thread::sleep_for(std::chrono::milliseconds(25));
            return 0;
        };
    }

    template <class Work>
    bool is_cancelled(Work work) {
        reports = 0;
        try {
            std::ignore = work();
        } catch (const gts_bb::Error& error) {
            return error.status == GTS_BB_ERROR_CANCELLED;
        }
        return false;
    }

    gts_bb::Options options;
    int reports = 0;
    Mesh mesh = blob(7);
};

TEST_F(Cancelling, ReachesIntoOneHeavyRow) {
    Index index(mesh);
    index.options = options;
    EXPECT_TRUE(is_cancelled([&] { return index.within({{0, 0, 0}}, inf); }));
    EXPECT_TRUE(is_cancelled([&] { return index.overlap({mesh.bounds()}, GTS_BB_TEST_EXACT); }));
    EXPECT_TRUE(is_cancelled([&] { return index.contains({{0, 0, 0}}); }));
    EXPECT_TRUE(is_cancelled([&] { return index.clearance(index, inf, options); }));
    index.options = {};
    EXPECT_EQ(index.contains({{0, 0, 0}}), Flags{1});
}

TEST_F(Cancelling, ReachesBuildsOnlyOnRequest) {
    Index index(mesh, options);
    EXPECT_EQ(reports, 0);
    options.build_progress = 1;
    EXPECT_TRUE(is_cancelled([&] { return Index(mesh, options); }));
    EXPECT_TRUE(is_cancelled([&] {
        index.refit(moved(mesh, {9, 9, 9}).vertices, options);
        return 0;
    }));
    EXPECT_LT(index.bounds()[1][0], 2);
}

}  // namespace
}  // namespace gts_bbox::test
