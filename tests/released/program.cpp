// A program of release 1.1.0, which uses each struct that was new there.
#include <cstdio>
#include <gts-bbox/index.hpp>

int main() try {
    const std::vector<gts_bb::Point> vertices{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const std::vector<int> faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    gts_bb::Options options;
    options.weld = 1e-9;
    const auto index = gts_bb::Index::from_triangles(vertices, faces, options);
    const GtsBBReport report = index.inspect();

    int cells = 0;
    for (const int is_inside :
         index.contains_grid(gts_bb::grid({}, {0.25, 0.25, 0.25}, {5, 5, 5}))) {
        cells += is_inside;
    }
    const std::vector<gts_bb::Point> origins{{0.25, 0.25, -2}};
    const std::vector<gts_bb::Point> directions{{0, 0, 1}};
    const GtsBBRays rays = gts_bb::rays(origins, directions);
    const auto [t, id, weights] = index.first_hit(rays);

    const std::vector<double> matrices{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -3,
                                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0.5};
    const auto poses = gts_bb::Poses::of_3x4(matrices);
    const gts_bb::Clearance<> gaps = index.clearance(index, poses);
    options = {};
    options.solid = 1;
    const auto hits = index.collides(index, poses, 0, options);
    std::printf(
        "rule %d, %d shell, %d cells, hit %d at %g, clearance %g from face %d, collides %d %d, "
        "%zu pairs\n",
        report.rule, static_cast<int>(report.shells), cells, static_cast<int>(id[0]), t[0],
        gaps.distance[0], static_cast<int>(gaps.id[0]), hits[0], hits[1],
        index.pairs(index, GTS_BB_TEST_EXACT)[0].size);
} catch (const std::exception& error) {
    return std::puts(error.what());
}
