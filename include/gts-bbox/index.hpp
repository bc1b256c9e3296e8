// gts-bbox: the index API for C++17 and later. <gts-bbox/index.h> documents each query.
//
// A query takes a contiguous range of rows, and gives a vector for each field of its result. Given
// one Point instead, it gives plain fields and allocates nothing. A failure throws gts_bb::Error.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_INDEX_HPP
#define GTS_BBOX_INDEX_HPP

#include <gts-bbox/searched.hpp>
#include <string>

namespace gts_bb {

namespace detail {

struct IndexFunctions {
    using Handle = GtsBBIndex;
    template <class Result>
    using Found = Result;

    static constexpr auto release = gts_bb_index_free;
    static constexpr auto count = gts_bb_index_count;
    static constexpr auto bytes = gts_bb_index_bytes;
    static constexpr auto closest = gts_bb_index_closest;
    static constexpr auto contains = gts_bb_index_contains;
    static constexpr auto raycast = gts_bb_index_raycast;
    static constexpr auto raycast_with_normals = gts_bb_index_raycast_with_normals;
    static constexpr auto collides = gts_bb_index_collides;
    static constexpr auto clearance = gts_bb_index_clearance_with_tolerance;
    static constexpr auto sweep = gts_bb_index_sweep;
    static constexpr auto sweep_deeper_than = gts_bb_index_sweep_deeper_than;
};

}  // namespace detail

/// Its base has the queries that a scene has too.
class Index : public Searched<detail::IndexFunctions> {
public:
    using Searched::closest;
    using Searched::contains;
    using Searched::raycast;

    /// Takes over the index.
    explicit Index(GtsBBIndex* index) : Searched(index) {}

    static Index from_triangles(Rows<3> vertices, Rows<3> triangles, const Options& options = {}) {
        return make(gts_bb_index_new_triangles, &vertices, &triangles, &options);
    }
    static Index from_triangles(Corners<3> corners, const Options& options = {}) {
        return make(gts_bb_index_new_triangles, &corners, nullptr, &options);
    }
    static Index from_triangles(Rows<3> vertices, Rows<3> triangles, GtsBBRule rule,
                                const Options& options = {}) {
        return make(gts_bb_index_new_triangles_with_rule, &vertices, &triangles, rule, &options);
    }
    template <class Rule, std::enable_if_t<std::is_same_v<Rule, GtsBBRule>, int> = 0>
    static Index from_triangles(Corners<3> corners, Rule rule, const Options& options = {}) {
        return make(gts_bb_index_new_triangles_with_rule, &corners, nullptr, rule, &options);
    }
    static Index from_segments(Rows<3> vertices, Rows<2> segments, const Options& options = {}) {
        return make(gts_bb_index_new_segments, &vertices, &segments, &options);
    }
    static Index from_segments(Corners<2> ends, const Options& options = {}) {
        return make(gts_bb_index_new_segments, &ends, nullptr, &options);
    }
    static Index from_points(Rows<3> points, const Options& options = {}) {
        return make(gts_bb_index_new_points, &points, &options);
    }
    static Index from_boxes(Rows<6> boxes, const Options& options = {}) {
        return make(gts_bb_index_new_boxes, &boxes, &options);
    }
    static Index open(const std::string& path, const Options& options = {}) {
        return make(gts_bb_index_open, path.c_str(), &options);
    }
    static Index open_mapped(const std::string& path, const Options& options = {}) {
        return make(gts_bb_index_open_mapped, path.c_str(), &options);
    }
    static Index open_memory(const void* data, std::size_t size, const Options& options = {}) {
        return make(gts_bb_index_open_memory, data, size, &options);
    }

    void save(const std::string& path, const Options& options = {}) const {
        detail::check(gts_bb_index_save(get(), path.c_str(), &options));
    }
    void refit(Rows<3> vertices, const Options& options = {}) {
        detail::check(gts_bb_index_refit(get(), &vertices, &options));
    }
    void refit_boxes(Rows<6> boxes, const Options& options = {}) {
        detail::check(gts_bb_index_refit(get(), &boxes, &options));
    }

    [[nodiscard]] GtsBBKind kind() const {
        std::int32_t code = 0;
        detail::check(gts_bb_index_describe(get(), &code, nullptr));
        return static_cast<GtsBBKind>(code);
    }
    /// Two for each box.
    [[nodiscard]] std::vector<Point> vertices() const {
        const auto rows = ask<std::size_t>(1, gts_bb_index_describe, nullptr);
        return ask<std::vector<Point>>(kind() == GTS_BB_BOXES ? 2 * rows : rows,
                                       gts_bb_index_vertices);
    }
    /// Three for each triangle, or two for each segment.
    [[nodiscard]] std::vector<std::int64_t> faces() const {
        return ask<std::vector<std::int64_t>>((kind() == GTS_BB_TRIANGLES ? 3 : 2) * size(),
                                              gts_bb_index_faces);
    }

    /// The low corner and the high one.
    [[nodiscard]] std::array<Point, 2> bounds() const {
        std::array<Point, 2> corners{};
        detail::check(gts_bb_index_bounds(get(), corners[0].data()));
        return corners;
    }

    [[nodiscard]] bool is_closed() const {
        return ask<std::uint8_t>(1, gts_bb_index_is_closed) != 0;
    }

    [[nodiscard]] GtsBBReport inspect(const Options& options = {}) const {
        GtsBBReport report{};
        report.size = sizeof report;
        detail::check(gts_bb_index_inspect(get(), &options, &report));
        return report;
    }

    [[nodiscard]] Measures measure(const Options& options = {}) const {
        return ask<Measures>(1, gts_bb_index_measure, &options);
    }

    [[nodiscard]] Closest<One> closest(const Point& point, double max_distance = unlimited,
                                       const Options& options = {}) const {
        return ask_one<Closest<One>>(gts_bb_index_closest_one, gts_bb_index_closest, point, options,
                                     max_distance);
    }
    [[nodiscard]] Closest<> signed_distance(Rows<3> points, double max_distance = unlimited,
                                            const Options& options = {}) const {
        return ask<Closest<>>(points.count, gts_bb_index_signed_distance, &points, max_distance,
                              &options);
    }
    [[nodiscard]] Closest<One> signed_distance(const Point& point, double max_distance = unlimited,
                                               const Options& options = {}) const {
        return ask_one<Closest<One>>(gts_bb_index_signed_distance_one, gts_bb_index_signed_distance,
                                     point, options, max_distance);
    }
    [[nodiscard]] Nearest nearest(Rows<3> points, std::size_t k, double max_distance = unlimited,
                                  const Options& options = {}) const {
        return ask<Nearest>(points.count * k, gts_bb_index_nearest, &points, k, max_distance,
                            &options);
    }
    [[nodiscard]] List within(Rows<3> points, double radius, const Options& options = {}) const {
        return list(gts_bb_index_within, &points, radius, &options);
    }

    [[nodiscard]] bool contains(const Point& point, const Options& options = {}) const {
        return ask_one<std::uint8_t>(gts_bb_index_contains_one, gts_bb_index_contains, point,
                                     options) != 0;
    }
    [[nodiscard]] std::vector<double> winding_number(Rows<3> points,
                                                     const Options& options = {}) const {
        return ask<std::vector<double>>(points.count, gts_bb_index_winding_number, &points,
                                        &options);
    }
    [[nodiscard]] double winding_number(const Point& point, const Options& options = {}) const {
        return ask_one<double>(gts_bb_index_winding_number_one, gts_bb_index_winding_number, point,
                               options);
    }

    [[nodiscard]] Flags contains_grid(const GtsBBGrid& cells, const Options& options = {}) const {
        return ask<Flags>(size_of(cells), gts_bb_index_contains_grid, &cells, &options);
    }
    [[nodiscard]] Flags overlap_grid(const GtsBBGrid& cells, const Options& options = {}) const {
        return ask<Flags>(size_of(cells), gts_bb_index_overlap_grid, &cells, &options);
    }
    template <class Real = double>
    [[nodiscard]] std::vector<Real> signed_distance_grid(const GtsBBGrid& cells,
                                                         double max_distance = unlimited,
                                                         const Options& options = {}) const {
        return ask<std::vector<Real>>(size_of(cells), gts_bb_index_signed_distance_grid, &cells,
                                      max_distance, detail::type_of<Real>(), &options);
    }

    [[nodiscard]] Hit<One> raycast(const Point& origin, const Point& direction,
                                   const Options& options = {}) const {
        return cast_one<Hit<One>>(gts_bb_index_raycast_one, gts_bb_index_raycast, origin, direction,
                                  options);
    }
    [[nodiscard]] Flags raycast_any(const GtsBBRays& batch, const Options& options = {}) const {
        return ask<Flags>(batch.origins.count, gts_bb_index_raycast_any, &batch, &options);
    }
    [[nodiscard]] bool raycast_any(const Point& origin, const Point& direction,
                                   const Options& options = {}) const {
        return cast_one<std::uint8_t>(gts_bb_index_raycast_any_one, gts_bb_index_raycast_any,
                                      origin, direction, options) != 0;
    }
    [[nodiscard]] List raycast_all(const GtsBBRays& batch, const Options& options = {}) const {
        return list(gts_bb_index_raycast_all, &batch, &options);
    }

    [[nodiscard]] List overlap(Rows<6> boxes, GtsBBTest test, const Options& options = {}) const {
        return list(gts_bb_index_overlap, &boxes, test, &options);
    }
    [[nodiscard]] List pairs(const Index& other, GtsBBTest test,
                             const Options& options = {}) const {
        return list(gts_bb_index_pairs, other.get(), test, &options);
    }
    template <class Number, detail::IfNumber<Number> = 0>
    [[nodiscard]] List pairs(const Index& other, GtsBBTest test, Number margin,
                             const Options& options = {}) const {
        return list(gts_bb_index_pairs_with_margin, other.get(), test, margin, &options);
    }
    [[nodiscard]] List self_pairs(GtsBBTest test, const Options& options = {}) const {
        return list(gts_bb_index_self_pairs, test, &options);
    }
    template <class Number, detail::IfNumber<Number> = 0>
    [[nodiscard]] List self_pairs(GtsBBTest test, Number margin,
                                  const Options& options = {}) const {
        return list(gts_bb_index_self_pairs_with_margin, test, margin, &options);
    }

    [[nodiscard]] Penetration<> penetration(const Index& other, const Poses& poses,
                                            double tolerance = 0,
                                            const Options& options = {}) const {
        return ask<Penetration<>>(poses.matrices.count, gts_bb_index_penetration, other.get(),
                                  &poses, tolerance, &options);
    }
    [[nodiscard]] Penetration<One> penetration(const Index& other, double tolerance = 0,
                                               const Options& options = {}) const {
        return ask<Penetration<One>>(1, gts_bb_index_penetration, other.get(), nullptr, tolerance,
                                     &options);
    }
    [[nodiscard]] Separation<> separation(const Index& other, const Poses& poses,
                                          double tolerance = 0, const Options& options = {}) const {
        return ask<Separation<>>(poses.matrices.count, gts_bb_index_separation, other.get(), &poses,
                                 tolerance, &options);
    }
    [[nodiscard]] Separation<One> separation(const Index& other, double tolerance = 0,
                                             const Options& options = {}) const {
        return ask<Separation<One>>(1, gts_bb_index_separation, other.get(), nullptr, tolerance,
                                    &options);
    }

    [[nodiscard]] Curves section(const Point& normal, Rows<1> offsets,
                                 const Options& options = {}) const {
        return detail::make<Curves, GtsBBCurves>(gts_bb_index_section, get(), normal.data(),
                                                 &offsets, &options);
    }
    [[nodiscard]] Curves intersection(const Index& other, const Options& options = {}) const {
        return detail::make<Curves, GtsBBCurves>(gts_bb_index_intersection, get(), other.get(),
                                                 nullptr, &options);
    }
    [[nodiscard]] Curves intersection(const Index& other, const Poses& pose,
                                      const Options& options = {}) const {
        return detail::make<Curves, GtsBBCurves>(gts_bb_index_intersection, get(), other.get(),
                                                 &pose, &options);
    }

    [[nodiscard]] GtsBBDistanceStats distance_stats(const Index& other, double spacing,
                                                    const Options& options = {}) const {
        return ask<GtsBBDistanceStats>(1, gts_bb_index_distance_stats, other.get(), spacing,
                                       &options);
    }
    [[nodiscard]] GtsBBHausdorff hausdorff(const Index& other, double tolerance,
                                           const Options& options = {}) const {
        return ask<GtsBBHausdorff>(1, gts_bb_index_hausdorff, other.get(), tolerance, &options);
    }

private:
    static std::size_t size_of(const GtsBBGrid& cells) {
        return cells.shape[0] * cells.shape[1] * cells.shape[2];
    }

    template <class... Arguments>
    static Index make(Arguments... arguments) {
        return detail::make<Index, GtsBBIndex>(arguments...);
    }

    // The function for one point or ray is faster, but only that for a batch takes options.

    template <class Result, class Single, class Batch, class... Limit>
    Result ask_one(Single single, Batch batch, const Point& p, const Options& options,
                   Limit... limit) const {
        if (options.are_plain()) return ask<Result>(1, single, p[0], p[1], p[2], limit...);
        const Rows<3> row(p);
        return ask<Result>(1, batch, &row, limit..., &options);
    }
    template <class Result, class Single, class Batch>
    Result cast_one(Single single, Batch batch, const Point& p, const Point& d,
                    const Options& options) const {
        if (options.are_plain())
            return ask<Result>(1, single, p[0], p[1], p[2], d[0], d[1], d[2], 0.0, unlimited);
        const GtsBBRays ray = rays(p, d);
        return ask<Result>(1, batch, &ray, &options);
    }
};

}  // namespace gts_bb

#endif  // GTS_BBOX_INDEX_HPP
