// Pairs within a margin, clearances within a tolerance, and poses that are not rigid.
#include <set>

#include "contact/primitive_pair.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

using Pairs = std::vector<std::array<std::int64_t, 2>>;

Pairs pairs_of(const gts_bb::List& list) {
    Pairs pairs;
    for (std::size_t row = 0; row < list.size(); ++row) {
        for (const std::int64_t id : list[row])
            pairs.push_back({static_cast<std::int64_t>(row), id});
    }
    return pairs;
}

Pairs pairs_where(std::size_t rows, std::size_t columns, const auto& test) {
    Pairs pairs;
    for (std::int64_t i = 0; std::cmp_less(i, rows); ++i) {
        for (std::int64_t j = 0; std::cmp_less(j, columns); ++j) {
            if (test(i, j)) pairs.push_back({i, j});
        }
    }
    count_cases(rows * columns);
    return pairs;
}

TEST(Margin, NeighbourListsOfPoints) {
    for_each_seed(60, [](Random& random) {
        Points points(1 + random.below(500));
        const bool has_ties = random.one_in(2);
        const Point site = random.one_of({0.0, 5e6}) * Point{1, 1, 0};
        for (Point& p : points) p = site + (has_ties ? random.on_lattice(4) : random.in_cube(4));
        const double radius = random.one_of({0.5, 1.0, 3.0});
        const Index index = Index::of_points(points);
        const auto are_near = [&](std::int64_t i, std::int64_t j) {
            return norm(points[i] - points[j]) <= radius;
        };
        EXPECT_EQ(pairs_of(index.plain().self_pairs(GTS_BB_TEST_EXACT, radius)),
                  pairs_where(points.size(), points.size(),
                              [&](auto i, auto j) { return i < j && are_near(i, j); }));
        EXPECT_EQ(pairs_of(index.plain().pairs(index, GTS_BB_TEST_EXACT, radius)),
                  pairs_where(points.size(), points.size(), are_near));
    });
}

TEST(Margin, PairsOfSlenderFaces) {
    for_each_seed(30, [](Random& random) {
        const Mesh a = turned(pipe(3 + random.below(20), 10), random.bits());
        const Mesh b =
            moved(turned(tube(3 + random.below(20), 10), random.bits()), random.in_cube(2));
        const double margin = random.one_of({0.0, 0.01, 0.7});
        std::vector<Index> singles;
        for (const Face& face : b.faces) singles.emplace_back(Mesh{b.vertices, {face}});
        std::vector<std::vector<double>> gaps;
        double least = inf;
        for (const Face& face : a.faces) {
            const Index single(Mesh{a.vertices, {face}});
            gaps.emplace_back();
            for (const Index& other : singles)
                gaps.back().push_back(single.clearance(other).distance);
            least = std::min(least, std::ranges::min(gaps.back()));
        }
        EXPECT_EQ(pairs_of(Index(a).plain().pairs(Index(b), GTS_BB_TEST_EXACT, margin)),
                  pairs_where(a.faces.size(), b.faces.size(),
                              [&](auto i, auto j) { return gaps[i][j] <= margin; }));
        // The pipe may reach into the open tube without touching it.
        gts_bb::Options surfaces;
        surfaces.solid = GTS_BB_SOLID_NEVER;
        EXPECT_EQ(Index(a).clearance(Index(b), inf, surfaces).distance, least);
        const double rough = Index(a).clearance(Index(b), inf, 0.1, surfaces).distance;
        EXPECT_GE(rough, least);
        EXPECT_LE(rough, least + 0.1);
    });
}

TEST(Poses, OfAnyKindGiveTheBitsOfTheMovedVertices) {
    const Index fixed(blob(2));
    const Mesh mesh = joined(blob(1), moved(pipe(12, 8), {}, 0.2));
    const Index moving(mesh);
    for_each_seed(200, [&](Random& random) {
        Pose pose{any_rotation(random.bits()).rows, random.in_cube(2)};
        const auto scale = random.one_of<Point>(
            {{1, 1, 1}, {0.5, 0.2, 1}, {-1, 1, 1}, {-0.05, 0.05, 0.05}, {1e3, 1e-3, 1}});
        for (Point& row : pose.rows) {
            for (std::size_t k = 0; k < 3; ++k) row[k] = std::round(row[k] * 1e4) / 1e4 * scale[k];
        }
        const Index moved_copy(posed(mesh, pose));
        const PoseArray poses({pose});
        gts_bb::Options options;
        options.solid = random.one_in(2) ? 1 : 0;
        const auto gap = fixed.clearance(moving, poses, inf, options);
        const auto expected = fixed.clearance(moved_copy, inf, options);
        EXPECT_EQ(std::tuple(gap.distance[0], gap.id[0], gap.other_id[0]),
                  std::tuple(expected.distance, expected.id, expected.other_id));
        EXPECT_EQ(fixed.collides(moving, poses, 0.1, options)[0] != 0, expected.distance <= 0.1);
        EXPECT_EQ(pairs_of(fixed.plain().pairs(moving, GTS_BB_TEST_EXACT,
                                               gts_bb::Options().set_pose(poses))),
                  pairs_of(fixed.plain().pairs(moved_copy, GTS_BB_TEST_EXACT)));
    });
}

TEST(Poses, AMirroredSolidKeepsItsInside) {
    Pose mirror = shifted_by({});
    mirror.rows[0][0] = -4;
    mirror.rows[1][1] = mirror.rows[2][2] = 4;
    gts_bb::Options as_solids;
    as_solids.solid = 1;
    const Index small(blob(1));
    EXPECT_EQ(small.clearance(small, PoseArray({mirror}), inf, as_solids).distance[0], 0);
    gts_bb::Options surfaces;
    surfaces.solid = GTS_BB_SOLID_NEVER;
    EXPECT_GT(small.clearance(small, PoseArray({mirror}), inf, surfaces).distance[0], 1);
}

}  // namespace

}  // namespace gts_bbox::test
