// The index of a real GtsSurface.
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/libraries.hpp"

namespace gts_bbox::test {
namespace {

TEST(SurfaceIndex, IdsLeadBackToFacesAndOrientationIsKept) {
    const auto surface = surface_of(blob(2));
    GtsFace** faces = nullptr;
    const Index index([&](GtsBBIndex** made) {
        return gts_bb_index_new_surface(surface.get(), nullptr, made, &faces);
    });
    ASSERT_EQ(gts_bb_index_count(index), 128U);

    std::vector<Point> corners;
    for (std::size_t id = 0; id < 128; ++id) {
        std::array<GtsVertex*, 3> v{};
        gts_triangle_vertices(GTS_TRIANGLE(faces[id]), v.data(), &v[1], &v[2]);
        for (const GtsVertex* vertex : v)
            corners.push_back({vertex->p.x, vertex->p.y, vertex->p.z});
        const Answers found =
            index.closest({corners[3 * id] + 0.25 * (corners[3 * id + 1] - corners[3 * id]) +
                           0.125 * (corners[3 * id + 2] - corners[3 * id])});
        EXPECT_EQ(found.ids[0], id);
        EXPECT_LT(norm(found.weights[0] - Point{0.625, 0.25, 0.125}), 1e-12);
    }
    g_free(faces);
    EXPECT_EQ(index.winding_number({{0, 0, 0}}), std::vector{1.0});

    for (Point& corner : corners) corner[0] += 10;
    check(gts_bb_index_refit(index, Rows(corners), nullptr));
    EXPECT_EQ(index.winding_number({{0, 0, 0}, {10, 0, 0}}), (std::vector{0.0, 1.0}));
}

TEST(SurfaceIndex, EmptyAndBadSurfaces) {
    GtsBBIndex* index = nullptr;
    GtsFace** faces = nullptr;
    EXPECT_EQ(gts_bb_index_new_surface(nullptr, nullptr, &index, &faces), GTS_BB_ERROR_ARGUMENT);
    EXPECT_STREQ(gts_bb_last_error(), "gts_bb_index_new_surface: surface is NULL");

    Mesh broken = cube();
    broken.vertices[0][0] = nan;
    EXPECT_EQ(gts_bb_index_new_surface(surface_of(broken).get(), nullptr, &index, &faces),
              GTS_BB_ERROR_GEOMETRY);
    EXPECT_EQ(faces, nullptr);

    ASSERT_EQ(gts_bb_index_new_surface(surface_of({}).get(), nullptr, &index, nullptr), GTS_BB_OK);
    EXPECT_EQ(gts_bb_index_count(index), 0U);
    gts_bb_index_free(index);
}

}  // namespace
}  // namespace gts_bbox::test
