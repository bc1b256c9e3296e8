// One run of every query, reduced to a number that any changed bit would change.
#pragma once

#include <bit>
#include <gts-bbox/scene.hpp>
#include <span>

#include "support/index.hpp"

namespace gts_bbox::test {

class Digest {
public:
    [[nodiscard]] std::uint64_t value() const { return value_; }

    void add(double x) { value_ = Random(value_ ^ std::bit_cast<std::uint64_t>(x)).bits(); }
    void add(std::integral auto n) { add(static_cast<double>(n)); }
    void add(const Entry& entry) { add_all(entry.first, entry.second); }
    void add(const Answers& answers) {
        add_all(answers.values, answers.ids, answers.points, answers.weights);
    }
    void add(const gts_bb::Curves& curves) {
        for (std::size_t i = 0; i < curves.size(); ++i)
            add_all(curves[i], std::span(curves[i].ids, curves[i].size));
    }
    void add(const std::ranges::range auto& items) {
        for (const auto& item : items) add(item);
    }
    void add_all(const auto&... items) { (add(items), ...); }

private:
    std::uint64_t value_ = 0;
};

/// The queries whose time does not grow with the size of the coordinates.
inline std::uint64_t digest_of_row_queries(const Index& index, const Index& other,
                                           std::size_t rows) {
    Random random(rows);
    std::vector<Point> points(rows);
    std::vector<Point> directions(rows);
    std::vector<Box3> boxes(rows);
    for (std::size_t i = 0; i < rows; ++i) {
        points[i] = random.in_cube(1.3);
        directions[i] = random.in_cube(1);
        boxes[i] = {points[i], points[i] + Point{0.1, 0.2, 0.1}};
    }
    const GtsBBRays rays = gts_bb_rays(Rows(points), Rows(directions));
    Digest digest;
    digest.add_all(index.closest(points), index.nearest(points, 3), index.within(points, 0.1),
                   index.signed_distance(points), index.contains(points),
                   index.winding_number(points), index.first_hit(rays), index.any_hit(rays),
                   index.all_hits(rays), index.overlap(boxes, GTS_BB_TEST_EXACT),
                   index.pairs(other, GTS_BB_TEST_EXACT), index.self_pairs(GTS_BB_TEST_BOXES));
    const PoseArray poses(
        {{any_rotation().rows, {0.5, 0, 0}}, {any_rotation(2).rows, {2.9, 0, 0}}});
    const auto gaps = index.clearance(other, poses, inf, index.options);
    const GtsBBGrid grid = gts_bb::grid({-1.2, -1.2, -1.2}, {0.2, 0.2, 0.3}, {12, 12, 9});
    digest.add_all(index.collides(other, poses, 0.01, index.options), gaps.distance, gaps.id,
                   gaps.point, index.contains_grid(grid, index.options),
                   index.signed_distance_grid(grid, 0.3, index.options),
                   index.overlap_grid(grid, index.options),
                   index.section({0.1, 0.2, 1}, std::array{-0.5, 0.0, 0.3}, index.options),
                   index.intersection(other, index.options));
    return digest.value();
}

inline std::uint64_t digest_of_every_query(const Index& index, const Index& other,
                                           std::size_t rows) {
    const GtsBBDistanceStats stats = index.distance_stats(other, 0.1);
    const GtsBBHausdorff farthest = index.hausdorff(other, 1e-4);
    const PoseArray near({{any_rotation().rows, {1.5, 0, 0}}, {any_rotation(2).rows, {0, 1.7, 0}}});
    const PoseArray far({{any_rotation(3).rows, {5, 0, 0}}, {any_rotation(4).rows, {0, 5, 1}}});
    const auto depths = index.penetration(other, near, 1e-2, index.options);
    const auto contacts = index.sweep(other, far, near, 0, 1e-6, index.options);
    gts_bb::Scene scene;
    scene.add(index);
    scene.add(other, near);
    Digest digest;
    digest.add_all(digest_of_row_queries(index, other, rows) >> 11, stats.mean, stats.stddev,
                   farthest.lower, farthest.upper, farthest.point, farthest.id, depths.lower,
                   depths.upper, contacts.t, contacts.point, scene.clashes(0, index.options),
                   scene.closest(blob(2).vertices, inf, index.options).distance);
    return digest.value();
}

inline Mesh blob_with_a_hole(int levels) {
    Mesh mesh = blob(levels);
    mesh.faces.resize(mesh.faces.size() * 15 / 16);
    return mesh;
}

}  // namespace gts_bbox::test
