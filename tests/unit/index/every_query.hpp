// One run of every query, reduced to a number that any changed bit would change.
#pragma once

#include <bit>
#include <gts-bbox/mechanism.hpp>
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
    void add(const gts_bb::List& list) { add(table_of(list)); }
    void add(const gts_bb::Curves& curves) {
        for (std::size_t i = 0; i < curves.size(); ++i)
            add_all(curves[i], std::span(curves[i].ids, curves[i].size));
    }
    void add(const gts_bb::Clearance<>& gaps) {
        add_all(gaps.distance, gaps.id, gaps.other_id, gaps.point, gaps.other_point);
    }
    void add(const gts_bb::Sweep<>& contacts) {
        add_all(contacts.t, contacts.id, contacts.other_id, contacts.point, contacts.other_point);
    }
    void add(const gts_bb::Closest<>& near) { add_all(near.distance, near.id, near.point); }
    void add(const gts_bb::Hit<>& hits) { add_all(hits.t, hits.id, hits.barycentric); }
    template <class Result>
    void add(const gts_bb::OnParts<Result>& result) {
        add_all(static_cast<const Result&>(result), result.part);
    }
    void add(const std::ranges::range auto& items) {
        for (const auto& item : items) add(item);
    }
    void add_all(const auto&... items) { (add(items), ...); }

private:
    std::uint64_t value_ = 0;
};

/// Asks an index every query, with its own options.
class EveryQuery {
public:
    EveryQuery(const Index& index, const Index& other, std::size_t rows)
        : index_(index), other_(other), options_(index.options) {
        Random random(rows);
        for (std::size_t i = 0; i < rows; ++i) {
            const Point& p = points_.emplace_back(random.in_cube(1.3));
            directions_.push_back(random.in_cube(1));
            boxes_.push_back({p, p + Point{0.1, 0.2, 0.1}});
        }
        const auto [low, high] = index.bounds();
        scale_ = max(1.0, magnitude({{low}, {high}}) / 2);
        solid_.solid = 1;
        by_normals_.sign = GTS_BB_SIGN_NORMAL;
    }

    std::uint64_t digest() {
        ask_rows();
        ask_one_row();
        ask_grids_and_curves();
        ask_pairs();
        ask_contacts();
        ask_scene();
        return digest_.value();
    }

private:
    [[nodiscard]] GtsBBRays rays() const { return gts_bb_rays(Rows(points_), Rows(directions_)); }

    void ask_rows() {
        const GtsBBReport report = index_.inspect(options_);
        const auto [volume, area, centroid] = index_.measure(options_);
        digest_.add_all(volume, area, centroid);
        digest_.add_all(index_.closest(points_), index_.nearest(points_, 3),
                        index_.within(points_, 0.1), index_.signed_distance(points_),
                        index_.plain().signed_distance(points_, inf, by_normals_),
                        index_.contains(points_), index_.winding_number(points_),
                        index_.raycast(rays()), index_.raycast_any(rays()),
                        index_.raycast_all(rays()), index_.overlap(boxes_, GTS_BB_TEST_EXACT),
                        index_.is_closed(), report.rule, report.shells, report.boundary_edges,
                        report.flipped_faces);
    }

    void ask_one_row() {
        const gts_bb::Index& index = index_;
        const gts_bb::Point& p = points_[0];
        const gts_bb::Point& direction = directions_[0];
        digest_.add_all(index.closest(p).point, index.signed_distance(p).distance,
                        index.contains(p), index.winding_number(p), index.raycast(p, direction).t,
                        index.raycast_any(p, direction));
    }

    void ask_grids_and_curves() {
        const GtsBBGrid grid = gts_bb::grid({-1.2, -1.2, -1.2}, {0.2, 0.2, 0.3}, {12, 12, 9});
        digest_.add_all(index_.contains_grid(grid, options_),
                        index_.signed_distance_grid(grid, 0.3, options_),
                        index_.signed_distance_grid(grid, 0.3, by_normals_),
                        index_.overlap_grid(grid, options_),
                        index_.section({0.1, 0.2, 1}, std::array{-0.5, 0.0, 0.3}, options_),
                        index_.intersection(other_, options_));
    }

    void ask_pairs() {
        const GtsBBDistanceStats stats = index_.distance_stats(other_, 0.1 * scale_);
        const GtsBBHausdorff farthest = index_.hausdorff(other_, 1e-4 * scale_);
        digest_.add_all(index_.pairs(other_, GTS_BB_TEST_EXACT),
                        index_.self_pairs(GTS_BB_TEST_BOXES), index_.self_pairs(GTS_BB_TEST_EXACT),
                        index_.plain().pairs(other_, GTS_BB_TEST_EXACT, 0.01, options_),
                        index_.plain().self_pairs(GTS_BB_TEST_BOXES, 0.01, options_), stats.mean,
                        stats.stddev, farthest.lower, farthest.upper, farthest.point, farthest.id);
    }

    void ask_contacts() {
        const auto depths = index_.penetration(other_, near_, 1e-2 * scale_, options_);
        digest_.add_all(
            index_.separation(other_, near_, 0.1 * scale_, options_).shift,
            index_.sweep_deeper_than(other_, far_, near_, 0.1 * scale_, 0.02 * scale_, options_));
        digest_.add_all(index_.collides(other_, mixed_, 0.01, options_),
                        index_.collides(other_, mixed_, 0, solid_),
                        index_.clearance(other_, mixed_, inf, options_),
                        index_.clearance(other_, mixed_, inf, solid_),
                        index_.clearance(other_, mixed_, inf, 0.01, options_), depths.lower,
                        depths.upper,
                        index_.sweep(other_, far_, near_, 0, 1e-6 * scale_, options_));
    }

    void ask_scene() {
        gts_bb::Scene scene;
        scene.add(index_);
        scene.add(other_, near_);
        digest_.add_all(scene.clashes(0, options_), scene.clashes(0.01, solid_),
                        scene.clashes_deeper_than(0.1 * scale_, options_),
                        scene.closest(points_, inf, options_), scene.contains(points_, options_),
                        scene.raycast_with_normals(rays(), options_),
                        scene.collides(other_, far_, 0, options_),
                        scene.clearance(other_, far_, inf, 0, options_),
                        scene.sweep(other_, far_, near_, 0, 1e-6 * scale_, options_));
        ask_mechanism(scene);
    }

    void ask_mechanism(const gts_bb::Scene& scene) {
        const gts_bb::Mechanism arm({&other_, &other_}, std::array{-1, 0}, far_,
                                    Points{{1, 0, 0}, {0, 1, 1}});
        const std::vector<double> starts{0, 0, 1, 2};
        const std::vector<double> ends{3, 1, -2, 5};
        digest_.add_all(arm.poses(ends, options_), arm.collides(ends, &scene, 0, options_),
                        arm.clearance(ends, &scene, inf, 0, options_).distance,
                        arm.sweep(starts, ends, &scene, 1, 1e-3 * scale_, options_).t);
    }

    const Index& index_;
    const Index& other_;
    const gts_bb::Options& options_;
    gts_bb::Options solid_ = options_;
    gts_bb::Options by_normals_ = options_;
    Points points_;
    Points directions_;
    std::vector<Box3> boxes_;
    double scale_;  ///< of the tolerances, so that the time does not grow with the coordinates
    const PoseArray near_{
        {{any_rotation().rows, {1.5, 0, 0}}, {any_rotation(2).rows, {0, 1.7, 0}}}};
    const PoseArray far_{{{any_rotation(3).rows, {5, 0, 0}}, {any_rotation(4).rows, {0, 5, 1}}}};
    const PoseArray mixed_{{{any_rotation().rows, {0.5, 0, 0}},
                            {any_rotation(2).rows, {2.9, 0, 0}},
                            {{{{0.25, 0, 0}, {0, 0.5, 0}, {0, 0, -0.25}}}, {}}}};
    Digest digest_;
};

inline std::uint64_t digest_of_every_query(const Index& index, const Index& other,
                                           std::size_t rows) {
    return EveryQuery(index, other, rows).digest();
}

inline Mesh blob_with_a_hole(int levels) {
    Mesh mesh = blob(levels);
    mesh.faces.resize(mesh.faces.size() * 15 / 16);
    return mesh;
}

}  // namespace gts_bbox::test
