// Grids against the point queries, bit for bit.
#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

Points cells_of(const GtsBBGrid& grid) {
    const auto along = [&](std::size_t axis, std::size_t i) {
        return grid.origin[axis] +
               static_cast<double>(grid.first[axis] + static_cast<std::int64_t>(i)) *
                   grid.spacing[axis];
    };
    Points cells;
    for (std::size_t i = 0; i < grid.shape[0]; ++i) {
        for (std::size_t j = 0; j < grid.shape[1]; ++j) {
            for (std::size_t k = 0; k < grid.shape[2]; ++k)
                cells.push_back({along(0, i), along(1, j), along(2, k)});
        }
    }
    return cells;
}

void expect_like_points(const Index& index, const GtsBBGrid& grid, double band) {
    const Points cells = cells_of(grid);
    ASSERT_EQ(index.contains_grid(grid), index.plain().contains(cells));
    const std::vector<double> expected = index.signed_distance(cells, band);
    ASSERT_EQ(index.signed_distance_grid(grid, band, index.options), expected);
    ASSERT_EQ(index.signed_distance_grid<float>(grid, band, index.options),
              std::vector<float>(expected.begin(), expected.end()));
    count_cases(cells.size());
}

// The lines run through vertices, along faces and through the holes.
TEST(Grid, OnLatticeSolidsOpenAndClosed) {
    for_each_seed(40, [](Random& random) {
        Mesh mesh = moved(random.one_in(2) ? pipe(4, 1, true) : blob(0), {}, 2);
        for (std::size_t i = random.below(4); i > 0; --i)
            mesh = joined(mesh, moved(cube(), random.on_lattice(1), random.whole(1, 2)));
        if (random.one_in(2))
            std::erase_if(mesh.faces, [&](const Face&) { return random.one_in(10); });
        Index index(mesh);
        index.options.sign = random.one_in(4) ? GTS_BB_SIGN_NORMAL : GTS_BB_SIGN_SOLID;
        GtsBBGrid grid = gts_bb::grid({0, 0, 0}, {0.5, 0.5, 0.25}, {11, 9, 19});
        std::ranges::copy(std::array{-5, -4, -9}, grid.first);
        expect_like_points(index, grid, random.one_of({inf, 0.5, 0.0}));
    });
}

TEST(Grid, OnNastyMeshes) {
    for_each_seed(80, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, 60);
        const Box3 bounds = mesh.bounds();
        const double step = max(max_norm(bounds.high - bounds.low) / 4, 1e-320);
        expect_like_points(Index(mesh), gts_bb::grid(bounds.low, {step, step, step}, {5, 5, 6}),
                           random.one_of({inf, step}));
    });
}

TEST(Grid, WithALongBoundaryAndOnSeveralThreads) {
    Mesh mesh = blob(5);
    const GtsBBGrid grid = gts_bb::grid({-1.5, -1.5, -1.5}, {0.07, 0.06, 0.3}, {40, 50, 9});
    expect_like_points(Index(mesh), grid, 0.2);
    Random random(1);
    std::erase_if(mesh.faces, [&](const Face&) { return random.one_in(10); });
    expect_like_points(Index(mesh), gts_bb::grid({-1, -1, -1}, {0.2, 0.2, 0.2}, {9, 9, 9}), 0.2);
}

TEST(Grid, BadAndEmptyOnes) {
    const Index index(cube());
    EXPECT_TRUE(index.signed_distance_grid(gts_bb::grid({}, {1, 1, 1}, {4, 4, 0})).empty());
    const auto status = [&](const GtsBBGrid& grid) {
        return gts_bb_index_contains_grid(index, &grid, nullptr, nullptr);
    };
    EXPECT_EQ(status(gts_bb::grid({}, {1, 0, 1}, {1, 1, 1})), GTS_BB_ERROR_ARGUMENT);
    EXPECT_EQ(status(gts_bb::grid({0, nan, 0}, {1, 1, 1}, {1, 1, 1})), GTS_BB_ERROR_GEOMETRY);
    EXPECT_EQ(status(gts_bb::grid({}, {1, 1, 1}, {1U << 30, 1U << 30, 1U << 30})),
              GTS_BB_ERROR_LIMIT);
    EXPECT_EQ(status({}), GTS_BB_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace gts_bbox::test
