// gts-bbox: the index API for C++17 and later. <gts-bbox/index.h> documents each query.
//
// A query takes a contiguous range of rows, and gives a vector for each field of its result. Given
// one Point instead, it gives plain fields and allocates nothing. A failure throws gts_bb::Error.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_INDEX_HPP
#define GTS_BBOX_INDEX_HPP

#include <gts-bbox/results.hpp>
#include <string>

namespace gts_bb {

class Index {
public:
    using Flags = std::vector<std::uint8_t>;

    /// Takes over the index.
    explicit Index(GtsBBIndex* index) : index_(index, gts_bb_index_free) {}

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
        detail::check(gts_bb_index_refit(index_.get(), &vertices, &options));
    }
    void refit_boxes(Rows<6> boxes, const Options& options = {}) {
        detail::check(gts_bb_index_refit(index_.get(), &boxes, &options));
    }

    [[nodiscard]] GtsBBIndex* get() const { return index_.get(); }
    [[nodiscard]] std::size_t size() const { return gts_bb_index_count(get()); }
    [[nodiscard]] std::size_t bytes() const { return gts_bb_index_bytes(get()); }
    [[nodiscard]] GtsBBKind kind() const {
        std::int32_t code = 0;
        detail::check(gts_bb_index_describe(get(), &code, nullptr));
        return static_cast<GtsBBKind>(code);
    }
    /// Two for each box.
    [[nodiscard]] std::vector<Point> vertices() const {
        const auto rows = column<std::size_t>(1, gts_bb_index_describe, nullptr);
        return column<std::vector<Point>>(kind() == GTS_BB_BOXES ? 2 * rows : rows,
                                          gts_bb_index_vertices);
    }
    /// Three for each triangle, or two for each segment.
    [[nodiscard]] std::vector<std::int64_t> faces() const {
        return column<std::vector<std::int64_t>>((kind() == GTS_BB_TRIANGLES ? 3 : 2) * size(),
                                                 gts_bb_index_faces);
    }

    /// The low corner and the high one.
    [[nodiscard]] std::array<Point, 2> bounds() const {
        std::array<Point, 2> corners{};
        detail::check(gts_bb_index_bounds(get(), corners[0].data()));
        return corners;
    }

    [[nodiscard]] bool is_closed() const {
        return column<std::uint8_t>(1, gts_bb_index_is_closed) != 0;
    }

    [[nodiscard]] GtsBBReport inspect(const Options& options = {}) const {
        GtsBBReport report{};
        report.size = sizeof report;
        detail::check(gts_bb_index_inspect(get(), &options, &report));
        return report;
    }

    [[nodiscard]] Closest<> closest(Rows<3> points, double max_distance = unlimited,
                                    const Options& options = {}) const {
        return closest_by<Many>(gts_bb_index_closest, std::move(points), max_distance, options);
    }
    [[nodiscard]] Closest<One> closest(const Point& point, double max_distance = unlimited,
                                       const Options& options = {}) const {
        return options.are_plain()
                   ? closest_one_by(gts_bb_index_closest_one, point, max_distance)
                   : closest_by<One>(gts_bb_index_closest, point, max_distance, options);
    }
    [[nodiscard]] Closest<> signed_distance(Rows<3> points, double max_distance = unlimited,
                                            const Options& options = {}) const {
        return closest_by<Many>(gts_bb_index_signed_distance, std::move(points), max_distance,
                                options);
    }
    [[nodiscard]] Closest<One> signed_distance(const Point& point, double max_distance = unlimited,
                                               const Options& options = {}) const {
        return options.are_plain()
                   ? closest_one_by(gts_bb_index_signed_distance_one, point, max_distance)
                   : closest_by<One>(gts_bb_index_signed_distance, point, max_distance, options);
    }
    [[nodiscard]] Nearest nearest(Rows<3> points, std::size_t k, double max_distance = unlimited,
                                  const Options& options = {}) const {
        Nearest out;
        detail::fill(points.count * k, gts_bb_index_nearest,
                     std::tuple(get(), &points, k, max_distance, &options), out.distance, out.id);
        return out;
    }
    [[nodiscard]] List within(Rows<3> points, double radius, const Options& options = {}) const {
        return list(gts_bb_index_within, &points, radius, &options);
    }

    [[nodiscard]] Flags contains(Rows<3> points, const Options& options = {}) const {
        return column<Flags>(points.count, gts_bb_index_contains, &points, &options);
    }
    [[nodiscard]] bool contains(const Point& point, const Options& options = {}) const {
        const Rows<3> row(point);
        return (options.are_plain()
                    ? column<std::uint8_t>(1, gts_bb_index_contains_one, point[0], point[1],
                                           point[2])
                    : column<std::uint8_t>(1, gts_bb_index_contains, &row, &options)) != 0;
    }
    [[nodiscard]] std::vector<double> winding_number(Rows<3> points,
                                                     const Options& options = {}) const {
        return column<std::vector<double>>(points.count, gts_bb_index_winding_number, &points,
                                           &options);
    }
    [[nodiscard]] double winding_number(const Point& point, const Options& options = {}) const {
        const Rows<3> row(point);
        return options.are_plain() ? column<double>(1, gts_bb_index_winding_number_one, point[0],
                                                    point[1], point[2])
                                   : column<double>(1, gts_bb_index_winding_number, &row, &options);
    }

    [[nodiscard]] Flags contains_grid(const GtsBBGrid& cells, const Options& options = {}) const {
        return column<Flags>(size_of(cells), gts_bb_index_contains_grid, &cells, &options);
    }
    [[nodiscard]] Flags overlap_grid(const GtsBBGrid& cells, const Options& options = {}) const {
        return column<Flags>(size_of(cells), gts_bb_index_overlap_grid, &cells, &options);
    }
    template <class Real = double>
    [[nodiscard]] std::vector<Real> signed_distance_grid(const GtsBBGrid& cells,
                                                         double max_distance = unlimited,
                                                         const Options& options = {}) const {
        return column<std::vector<Real>>(size_of(cells), gts_bb_index_signed_distance_grid, &cells,
                                         max_distance, detail::type_of<Real>(), &options);
    }

    [[nodiscard]] Hit<> raycast(const GtsBBRays& batch, const Options& options = {}) const {
        return raycast_of<Many>(batch, options);
    }
    [[nodiscard]] Hit<One> raycast(const Point& origin, const Point& direction,
                                   const Options& options = {}) const {
        if (!options.are_plain()) return raycast_of<One>(rays(origin, direction), options);
        Hit<One> out;
        detail::check(gts_bb_index_raycast_one(get(), origin[0], origin[1], origin[2], direction[0],
                                               direction[1], direction[2], 0, unlimited, &out.t,
                                               &out.id, out.barycentric.data()));
        return out;
    }
    [[nodiscard]] Flags raycast_any(const GtsBBRays& batch, const Options& options = {}) const {
        return column<Flags>(batch.origins.count, gts_bb_index_raycast_any, &batch, &options);
    }
    [[nodiscard]] bool raycast_any(const Point& origin, const Point& direction,
                                   const Options& options = {}) const {
        const GtsBBRays ray = rays(origin, direction);
        return (options.are_plain()
                    ? column<std::uint8_t>(1, gts_bb_index_raycast_any_one, origin[0], origin[1],
                                           origin[2], direction[0], direction[1], direction[2], 0.0,
                                           unlimited)
                    : column<std::uint8_t>(1, gts_bb_index_raycast_any, &ray, &options)) != 0;
    }
    [[nodiscard]] List raycast_all(const GtsBBRays& batch, const Options& options = {}) const {
        return list(gts_bb_index_raycast_all, &batch, &options);
    }

    // Older names of those.
    [[nodiscard]] Hit<> first_hit(const GtsBBRays& batch, const Options& options = {}) const {
        return raycast(batch, options);
    }
    [[nodiscard]] Hit<One> first_hit(const Point& origin, const Point& direction,
                                     const Options& options = {}) const {
        return raycast(origin, direction, options);
    }
    [[nodiscard]] Flags any_hit(const GtsBBRays& batch, const Options& options = {}) const {
        return raycast_any(batch, options);
    }
    [[nodiscard]] bool any_hit(const Point& origin, const Point& direction,
                               const Options& options = {}) const {
        return raycast_any(origin, direction, options);
    }
    [[nodiscard]] List all_hits(const GtsBBRays& batch, const Options& options = {}) const {
        return raycast_all(batch, options);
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

    // Without poses, the two are taken as they lie.

    [[nodiscard]] Flags collides(const Index& other, const Poses& poses, double margin = 0,
                                 const Options& options = {}) const {
        return column<Flags>(poses.matrices.count, gts_bb_index_collides, other.get(), &poses,
                             margin, &options);
    }
    [[nodiscard]] bool collides(const Index& other, double margin = 0,
                                const Options& options = {}) const {
        return column<std::uint8_t>(1, gts_bb_index_collides, other.get(), nullptr, margin,
                                    &options) != 0;
    }
    [[nodiscard]] Clearance<> clearance(const Index& other, const Poses& poses,
                                        double max_distance = unlimited,
                                        const Options& options = {}) const {
        return clearance_of<Many>(other, &poses, max_distance, 0, options);
    }
    [[nodiscard]] Clearance<One> clearance(const Index& other, double max_distance = unlimited,
                                           const Options& options = {}) const {
        return clearance_of<One>(other, nullptr, max_distance, 0, options);
    }
    template <class Number, detail::IfNumber<Number> = 0>
    [[nodiscard]] Clearance<> clearance(const Index& other, const Poses& poses, double max_distance,
                                        Number tolerance, const Options& options = {}) const {
        return clearance_of<Many>(other, &poses, max_distance, tolerance, options);
    }
    template <class Number, detail::IfNumber<Number> = 0>
    [[nodiscard]] Clearance<One> clearance(const Index& other, double max_distance,
                                           Number tolerance, const Options& options = {}) const {
        return clearance_of<One>(other, nullptr, max_distance, tolerance, options);
    }
    [[nodiscard]] Penetration<> penetration(const Index& other, const Poses& poses,
                                            double tolerance = 1e-4,
                                            const Options& options = {}) const {
        return penetration_of<Many>(other, &poses, tolerance, options);
    }
    [[nodiscard]] Penetration<One> penetration(const Index& other, double tolerance = 1e-4,
                                               const Options& options = {}) const {
        return penetration_of<One>(other, nullptr, tolerance, options);
    }
    [[nodiscard]] Sweep<> sweep(const Index& other, const Poses& starts, const Poses& ends,
                                double margin = 0, double tolerance = 1e-6,
                                const Options& options = {}) const {
        Sweep<> out;
        detail::fill(starts.matrices.count, gts_bb_index_sweep,
                     std::tuple(get(), other.get(), &starts, &ends, margin, tolerance, &options),
                     out.t, out.id, out.other_id, out.point, out.other_point);
        return out;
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
        return column<GtsBBDistanceStats>(1, gts_bb_index_distance_stats, other.get(), spacing,
                                          &options);
    }
    [[nodiscard]] GtsBBHausdorff hausdorff(const Index& other, double tolerance,
                                           const Options& options = {}) const {
        return column<GtsBBHausdorff>(1, gts_bb_index_hausdorff, other.get(), tolerance, &options);
    }

private:
    static std::size_t size_of(const GtsBBGrid& cells) {
        return cells.shape[0] * cells.shape[1] * cells.shape[2];
    }

    template <class... Arguments>
    static Index make(Arguments... arguments) {
        return detail::make<Index, GtsBBIndex>(arguments...);
    }
    template <class Function, class... Arguments>
    List list(Function function, Arguments... arguments) const {
        return detail::make<List, GtsBBList>(function, get(), arguments...);
    }
    template <class Column, class Function, class... Arguments>
    Column column(std::size_t count, Function function, Arguments... arguments) const {
        return detail::column<Column>(count, function, get(), arguments...);
    }

    template <template <class> class Each>
    Closest<Each> closest_by(decltype(gts_bb_index_closest)* query, Rows<3> points,
                             double max_distance, const Options& options) const {
        Closest<Each> out;
        detail::fill(points.count, query, std::tuple(get(), &points, max_distance, &options),
                     out.distance, out.id, out.point, out.barycentric);
        return out;
    }

    Closest<One> closest_one_by(decltype(gts_bb_index_closest_one)* query, const Point& point,
                                double max_distance) const {
        Closest<One> out;
        detail::check(query(get(), point[0], point[1], point[2], max_distance, &out.distance,
                            &out.id, out.point.data(), out.barycentric.data()));
        return out;
    }

    template <template <class> class Each>
    [[nodiscard]] Hit<Each> raycast_of(const GtsBBRays& batch, const Options& options) const {
        Hit<Each> out;
        detail::fill(batch.origins.count, gts_bb_index_raycast, std::tuple(get(), &batch, &options),
                     out.t, out.id, out.barycentric);
        return out;
    }

    template <template <class> class Each>
    Clearance<Each> clearance_of(const Index& other, const Poses* poses, double max_distance,
                                 double tolerance, const Options& options) const {
        Clearance<Each> out;
        detail::fill(poses == nullptr ? 1 : poses->matrices.count,
                     gts_bb_index_clearance_with_tolerance,
                     std::tuple(get(), other.get(), poses, max_distance, tolerance, &options),
                     out.distance, out.id, out.other_id, out.point, out.other_point);
        return out;
    }

    template <template <class> class Each>
    Penetration<Each> penetration_of(const Index& other, const Poses* poses, double tolerance,
                                     const Options& options) const {
        Penetration<Each> out;
        detail::fill(poses == nullptr ? 1 : poses->matrices.count, gts_bb_index_penetration,
                     std::tuple(get(), other.get(), poses, tolerance, &options), out.lower,
                     out.upper, out.point);
        return out;
    }

    std::unique_ptr<GtsBBIndex, void (*)(GtsBBIndex*)> index_;
};

}  // namespace gts_bb

#endif  // GTS_BBOX_INDEX_HPP
