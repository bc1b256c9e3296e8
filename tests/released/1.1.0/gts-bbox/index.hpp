// gts-bbox: the index API for C++17 and later. <gts-bbox/index.h> documents each query.
// SPDX-License-Identifier: LGPL-2.1-or-later
//
// A query takes a contiguous range of rows, and gives a vector for each field of its result. Given
// one Point instead, it gives plain fields and allocates nothing. A failure throws gts_bb::Error.
#ifndef GTS_BBOX_INDEX_HPP
#define GTS_BBOX_INDEX_HPP

#include <gts-bbox/index.h>

#include <array>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace gts_bb {

using Point = std::array<double, 3>;

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

class Error : public std::runtime_error {
public:
    Error(GtsBBStatus code, const char* message) : std::runtime_error(message), status(code) {}

    GtsBBStatus status;
};

namespace detail {

inline void check(GtsBBStatus status) {
    if (status != GTS_BB_OK) throw Error(status, gts_bb_last_error());
}

template <class T>
using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class Row, class = void>
struct PartOf {
    using Type = Bare<decltype(Row::x)>;
};

template <class Row>
struct PartOf<Row, std::void_t<decltype(std::declval<const Row&>()[0])>> {
    using Type = Bare<decltype(std::declval<const Row&>()[0])>;
};

/// The numbers in a row are those that its operator[] leads to, or else are like its member x.
template <class Row, bool = std::is_arithmetic_v<Row>>
struct NumberIn : NumberIn<typename PartOf<Row>::Type> {};

template <class Row>
struct NumberIn<Row, true> {
    using Type = Row;
};

template <class Number>
constexpr GtsBBType type_of() {
    static_assert(sizeof(Number) == 4 || sizeof(Number) == 8, "numbers must have 32 or 64 bits");
    if (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? GTS_BB_FLOAT : GTS_BB_DOUBLE;
    if (std::is_signed_v<Number>) return sizeof(Number) == 4 ? GTS_BB_INT32 : GTS_BB_INT64;
    return sizeof(Number) == 4 ? GTS_BB_UINT32 : GTS_BB_UINT64;
}

template <class T>
using One = T;
template <class T>
using Many = std::vector<T>;

template <class T>
T* output(T& value, std::size_t) {
    return &value;
}

inline double* output(Point& value, std::size_t) {
    return value.data();
}

template <class T>
auto* output(std::vector<T>& values, std::size_t count) {
    values.resize(count);
    return count == 0 ? nullptr : output(values[0], 1);
}

}  // namespace detail

/// A view of a contiguous range as rows of `Width` numbers. The range holds plain numbers, or one
/// element for each row: an array, or a vector type that starts with its numbers.
template <std::size_t Width>
struct Rows : GtsBBArray {
    Rows(const GtsBBArray& array) : GtsBBArray(array) {}

    template <class Range,
              class Row = detail::Bare<decltype(*std::data(std::declval<const Range&>()))>>
    Rows(const Range& range)
        : GtsBBArray{std::data(range), static_cast<std::size_t>(std::size(range)), 0, 0} {
        using Number = typename detail::NumberIn<Row>::Type;
        type = detail::type_of<Number>();
        if constexpr (std::is_arithmetic_v<Row>) {
            if (count % Width != 0)
                throw Error(GTS_BB_ERROR_ARGUMENT, "the numbers do not make whole rows");
            count /= Width;
        } else {
            static_assert(sizeof(Row) >= Width * sizeof(Number),
                          "the elements are too short for a row");
            stride = sizeof(Row);
        }
    }
};

struct Options : GtsBBOptions {
    Options() : GtsBBOptions GTS_BB_OPTIONS_INIT {}
};

/// Row-major matrices of 4 by 4 numbers, or of 3 by 4.
struct Poses : GtsBBPoses {
    static Poses of_4x4(Rows<16> matrices) { return {{sizeof(GtsBBPoses), 4, matrices}}; }
    static Poses of_3x4(Rows<12> matrices) { return {{sizeof(GtsBBPoses), 3, matrices}}; }
};

inline GtsBBRays rays(Rows<3> origins, Rows<3> directions) {
    return {origins, directions, 0, unlimited, GTS_BB_DIRECTIONS};
}

inline GtsBBRays segments(Rows<3> starts, Rows<3> ends) {
    return {starts, ends, 0, 1, GTS_BB_END_POINTS};
}

inline GtsBBGrid grid(const Point& origin, const Point& spacing,
                      const std::array<std::size_t, 3>& shape) {
    return {sizeof(GtsBBGrid),
            {origin[0], origin[1], origin[2]},
            {spacing[0], spacing[1], spacing[2]},
            {shape[0], shape[1], shape[2]},
            {}};
}

/// Results. `Closest<>` has a vector in each field, and `Closest<One>` a value.
using detail::Many;
using detail::One;

template <template <class> class Each = Many>
struct Closest {
    Each<double> distance;
    Each<std::int64_t> id;
    Each<Point> point;
    Each<Point> barycentric;
};

template <template <class> class Each = Many>
struct Hit {
    Each<double> t;
    Each<std::int64_t> id;
    Each<Point> barycentric;
};

template <template <class> class Each = Many>
struct Clearance {
    Each<double> distance;
    Each<std::int64_t> id;
    Each<std::int64_t> other_id;
    Each<Point> point;
    Each<Point> other_point;
};

/// k entries for each query.
struct Nearest {
    std::vector<double> distance;
    std::vector<std::int64_t> id;
};

/// Any number of entries for each query.
class List {
public:
    /// It is a range of ids. The other columns are null if the query has none.
    struct Row {
        std::size_t size;
        const std::int64_t* ids;
        const double* values;
        const std::int8_t* facings;

        [[nodiscard]] const std::int64_t* begin() const { return ids; }
        [[nodiscard]] const std::int64_t* end() const { return ids + size; }
    };

    /// Takes over the list.
    explicit List(GtsBBList* list) : list_(list, gts_bb_list_free) {}

    [[nodiscard]] std::size_t size() const { return list_->count; }

    Row operator[](std::size_t row) const {
        const std::int64_t first = list_->offsets[row];
        const auto from = [&](auto* column) {
            return column == nullptr ? nullptr : column + first;
        };
        return {static_cast<std::size_t>(list_->offsets[row + 1] - first), from(list_->ids),
                from(list_->values), from(list_->facings)};
    }

private:
    std::unique_ptr<GtsBBList, void (*)(GtsBBList*)> list_;
};

class Index {
public:
    using Flags = std::vector<std::uint8_t>;

    /// Takes over the index.
    explicit Index(GtsBBIndex* index) : index_(index, gts_bb_index_free) {}

    static Index from_triangles(Rows<3> vertices, Rows<3> triangles, const Options& options = {}) {
        return make<Index, GtsBBIndex>(gts_bb_index_new_triangles, &vertices, &triangles, &options);
    }
    static Index from_triangles(Rows<3> corners, const Options& options = {}) {
        return make<Index, GtsBBIndex>(gts_bb_index_new_triangles, &corners, nullptr, &options);
    }
    static Index from_segments(Rows<3> vertices, Rows<2> segments, const Options& options = {}) {
        return make<Index, GtsBBIndex>(gts_bb_index_new_segments, &vertices, &segments, &options);
    }
    static Index from_segments(Rows<3> ends, const Options& options = {}) {
        return make<Index, GtsBBIndex>(gts_bb_index_new_segments, &ends, nullptr, &options);
    }
    static Index from_points(Rows<3> points, const Options& options = {}) {
        return make<Index, GtsBBIndex>(gts_bb_index_new_points, &points, &options);
    }
    static Index from_boxes(Rows<6> boxes, const Options& options = {}) {
        return make<Index, GtsBBIndex>(gts_bb_index_new_boxes, &boxes, &options);
    }

    void refit(Rows<3> vertices, const Options& options = {}) {
        detail::check(gts_bb_index_refit(index_.get(), &vertices, &options));
    }
    void refit_boxes(Rows<6> boxes, const Options& options = {}) {
        detail::check(gts_bb_index_refit(index_.get(), &boxes, &options));
    }

    [[nodiscard]] GtsBBIndex* get() const { return index_.get(); }
    [[nodiscard]] std::size_t size() const { return gts_bb_index_count(get()); }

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
        return closest_by<Many>(gts_bb_index_closest, points, max_distance, options);
    }
    [[nodiscard]] Closest<One> closest(const Point& point, double max_distance = unlimited,
                                       const Options& options = {}) const {
        return closest_by<One>(gts_bb_index_closest, point, max_distance, options);
    }
    [[nodiscard]] Closest<> signed_distance(Rows<3> points, double max_distance = unlimited,
                                            const Options& options = {}) const {
        return closest_by<Many>(gts_bb_index_signed_distance, points, max_distance, options);
    }
    [[nodiscard]] Closest<One> signed_distance(const Point& point, double max_distance = unlimited,
                                               const Options& options = {}) const {
        return closest_by<One>(gts_bb_index_signed_distance, point, max_distance, options);
    }

    [[nodiscard]] Nearest nearest(Rows<3> points, std::size_t k, double max_distance = unlimited,
                                  const Options& options = {}) const {
        Nearest out;
        fill(
            points.count * k,
            [&](auto... columns) {
                return gts_bb_index_nearest(get(), &points, k, max_distance, &options, columns...);
            },
            out.distance, out.id);
        return out;
    }

    [[nodiscard]] List within(Rows<3> points, double radius, const Options& options = {}) const {
        return make<List, GtsBBList>(gts_bb_index_within, get(), &points, radius, &options);
    }

    [[nodiscard]] Flags contains(Rows<3> points, const Options& options = {}) const {
        return column<Flags>(points.count, gts_bb_index_contains, &points, &options);
    }
    [[nodiscard]] bool contains(const Point& point, const Options& options = {}) const {
        const Rows<3> row(point);
        return column<std::uint8_t>(1, gts_bb_index_contains, &row, &options) != 0;
    }

    [[nodiscard]] std::vector<double> winding_number(Rows<3> points,
                                                     const Options& options = {}) const {
        return column<std::vector<double>>(points.count, gts_bb_index_winding_number, &points,
                                           &options);
    }
    [[nodiscard]] double winding_number(const Point& point, const Options& options = {}) const {
        const Rows<3> row(point);
        return column<double>(1, gts_bb_index_winding_number, &row, &options);
    }

    [[nodiscard]] Flags contains_grid(const GtsBBGrid& cells, const Options& options = {}) const {
        return column<Flags>(size_of(cells), gts_bb_index_contains_grid, &cells, &options);
    }

    template <class Real = double>
    [[nodiscard]] std::vector<Real> signed_distance_grid(const GtsBBGrid& cells,
                                                         double max_distance = unlimited,
                                                         const Options& options = {}) const {
        return column<std::vector<Real>>(size_of(cells), gts_bb_index_signed_distance_grid, &cells,
                                         max_distance, detail::type_of<Real>(), &options);
    }

    [[nodiscard]] Hit<> first_hit(const GtsBBRays& batch, const Options& options = {}) const {
        return first_hit_of<Many>(batch, options);
    }
    [[nodiscard]] Hit<One> first_hit(const Point& origin, const Point& direction,
                                     const Options& options = {}) const {
        return first_hit_of<One>(rays(origin, direction), options);
    }

    [[nodiscard]] Flags any_hit(const GtsBBRays& batch, const Options& options = {}) const {
        return column<Flags>(batch.origins.count, gts_bb_index_any_hit, &batch, &options);
    }
    [[nodiscard]] bool any_hit(const Point& origin, const Point& direction,
                               const Options& options = {}) const {
        const GtsBBRays ray = rays(origin, direction);
        return column<std::uint8_t>(1, gts_bb_index_any_hit, &ray, &options) != 0;
    }

    [[nodiscard]] List all_hits(const GtsBBRays& batch, const Options& options = {}) const {
        return make<List, GtsBBList>(gts_bb_index_all_hits, get(), &batch, &options);
    }

    [[nodiscard]] List overlap(Rows<6> boxes, GtsBBTest test, const Options& options = {}) const {
        return make<List, GtsBBList>(gts_bb_index_overlap, get(), &boxes, test, &options);
    }
    [[nodiscard]] List pairs(const Index& other, GtsBBTest test,
                             const Options& options = {}) const {
        return make<List, GtsBBList>(gts_bb_index_pairs, get(), other.get(), test, &options);
    }
    [[nodiscard]] List self_pairs(GtsBBTest test, const Options& options = {}) const {
        return make<List, GtsBBList>(gts_bb_index_self_pairs, get(), test, &options);
    }

    [[nodiscard]] Flags collides(const Index& other, const Poses& poses, double margin = 0,
                                 const Options& options = {}) const {
        return column<Flags>(poses.matrices.count, gts_bb_index_collides, other.get(), &poses,
                             margin, &options);
    }
    /// As the two lie.
    [[nodiscard]] bool collides(const Index& other, double margin = 0,
                                const Options& options = {}) const {
        return column<std::uint8_t>(1, gts_bb_index_collides, other.get(), nullptr, margin,
                                    &options) != 0;
    }

    [[nodiscard]] Clearance<> clearance(const Index& other, const Poses& poses,
                                        double max_distance = unlimited,
                                        const Options& options = {}) const {
        return clearance_of<Many>(other, &poses, max_distance, options);
    }
    /// As the two lie.
    [[nodiscard]] Clearance<One> clearance(const Index& other, double max_distance = unlimited,
                                           const Options& options = {}) const {
        return clearance_of<One>(other, nullptr, max_distance, options);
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

    /// For a function that hands out a new object through its last argument.
    template <class Owner, class Made, class Function, class... Arguments>
    static Owner make(Function function, Arguments... arguments) {
        Made* made = nullptr;
        detail::check(function(arguments..., &made));
        return Owner(made);
    }

    template <class Query, class... Columns>
    static void fill(std::size_t count, Query query, Columns&... columns) {
        detail::check(query(detail::output(columns, count)...));
    }

    /// For a query with one output.
    template <class Column, class Function, class... Arguments>
    Column column(std::size_t count, Function function, Arguments... arguments) const {
        Column out{};
        detail::check(function(get(), arguments..., detail::output(out, count)));
        return out;
    }

    template <template <class> class Each>
    Closest<Each> closest_by(decltype(gts_bb_index_closest)* query, Rows<3> points,
                             double max_distance, const Options& options) const {
        Closest<Each> out;
        fill(
            points.count,
            [&](auto... columns) {
                return query(get(), &points, max_distance, &options, columns...);
            },
            out.distance, out.id, out.point, out.barycentric);
        return out;
    }

    template <template <class> class Each>
    [[nodiscard]] Hit<Each> first_hit_of(const GtsBBRays& batch, const Options& options) const {
        Hit<Each> out;
        fill(
            batch.origins.count,
            [&](auto... columns) {
                return gts_bb_index_first_hit(get(), &batch, &options, columns...);
            },
            out.t, out.id, out.barycentric);
        return out;
    }

    template <template <class> class Each>
    Clearance<Each> clearance_of(const Index& other, const Poses* poses, double max_distance,
                                 const Options& options) const {
        Clearance<Each> out;
        fill(
            poses == nullptr ? 1 : poses->matrices.count,
            [&](auto... columns) {
                return gts_bb_index_clearance(get(), other.get(), poses, max_distance, &options,
                                              columns...);
            },
            out.distance, out.id, out.other_id, out.point, out.other_point);
        return out;
    }

    std::unique_ptr<GtsBBIndex, void (*)(GtsBBIndex*)> index_;
};

}  // namespace gts_bb

#endif  // GTS_BBOX_INDEX_HPP
