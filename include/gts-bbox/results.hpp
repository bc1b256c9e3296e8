// gts-bbox: what the C++ queries return. Include <gts-bbox/index.hpp>.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_RESULTS_HPP
#define GTS_BBOX_RESULTS_HPP

#include <gts-bbox/views.hpp>
#include <tuple>
#include <vector>

namespace gts_bb {

namespace detail {

template <class T>
using One = T;
template <class T>
using Many = std::vector<T>;

template <class T>
T* output(T& value, std::size_t) {
    return &value;
}

template <std::size_t Size>
double* output(std::array<double, Size>& value, std::size_t) {
    return value.data();
}

template <class T>
auto* output(std::vector<T>& values, std::size_t count) {
    values.resize(count);
    return count == 0 ? nullptr : output(values[0], 1);
}

/// A result that is one column by itself has no `columns()`.
template <class Result, class = void>
inline constexpr bool has_columns = false;
template <class Result>
inline constexpr bool has_columns<Result, std::void_t<decltype(&Result::columns)>> = true;

template <class Result>
auto columns_of(Result& result) {
    if constexpr (has_columns<Result>) {
        return result.columns();
    } else {
        return std::tie(result);
    }
}

/// Calls `function` with `arguments`, and each column of a result of `count` rows.
template <class Result, class Function, class... Arguments>
Result ask(std::size_t count, Function function, Arguments... arguments) {
    Result out{};
    const auto call = [&](auto&... columns) {
        return function(arguments..., output(columns, count)...);
    };
    check(std::apply(call, columns_of(out)));
    return out;
}

/// For a function that hands out a new object through its last argument.
template <class Owner, class Made, class Function, class... Arguments>
Owner make(Function function, Arguments... arguments) {
    Made* made = nullptr;
    check(function(arguments..., &made));
    return Owner(made);
}

}  // namespace detail

/// Results. `Closest<>` has a vector in each field, and `Closest<One>` a value. `columns()` gives
/// the fields in the order of the C function's outputs.
using detail::Many;
using detail::One;

template <template <class> class Each = Many>
struct Closest {
    Each<double> distance;
    Each<std::int64_t> id;
    Each<Point> point;
    Each<Point> barycentric;

    auto columns() { return std::tie(distance, id, point, barycentric); }
};

template <template <class> class Each = Many>
struct Hit {
    Each<double> t;
    Each<std::int64_t> id;
    Each<Point> barycentric;

    auto columns() { return std::tie(t, id, barycentric); }
};

struct HitWithNormal : Hit<> {
    std::vector<Point> normal;

    auto columns() { return std::tie(t, id, barycentric, normal); }
};

template <template <class> class Each = Many>
struct Clearance {
    Each<double> distance;
    Each<std::int64_t> id;
    Each<std::int64_t> other_id;
    Each<Point> point;
    Each<Point> other_point;

    auto columns() { return std::tie(distance, id, other_id, point, other_point); }
};

template <template <class> class Each = Many>
struct Penetration {
    Each<double> lower;
    Each<double> upper;
    Each<Point> point;

    auto columns() { return std::tie(lower, upper, point); }
};

template <template <class> class Each = Many>
struct Separation {
    Each<Point> shift;

    auto columns() { return std::tie(shift); }
};

template <template <class> class Each = Many>
struct Sweep {
    Each<double> t;
    Each<std::int64_t> id;
    Each<std::int64_t> other_id;
    Each<Point> point;
    Each<Point> other_point;

    auto columns() { return std::tie(t, id, other_id, point, other_point); }
};

/// Row-major, of 4 by 4.
using Matrix = std::array<double, 16>;

struct Measures {
    double volume;
    double area;
    Point centroid;

    auto columns() { return std::tie(volume, area, centroid); }
};

/// k entries for each query.
struct Nearest {
    std::vector<double> distance;
    std::vector<std::int64_t> id;

    auto columns() { return std::tie(distance, id); }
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

/// Polylines. The columns are those of GtsBBCurves.
class Curves {
public:
    /// It is a range of points.
    struct Curve {
        std::size_t size;
        const Point* points;
        bool closed;
        std::int64_t plane;  ///< -1 for an intersection
        const std::int64_t* ids;
        const std::int64_t* other_ids;  ///< null for a section

        [[nodiscard]] const Point* begin() const { return points; }
        [[nodiscard]] const Point* end() const { return points + size; }
    };

    /// Takes over the curves.
    explicit Curves(GtsBBCurves* curves) : curves_(curves, gts_bb_curves_free) {}

    [[nodiscard]] std::size_t size() const { return curves_->count; }
    const GtsBBCurves* operator->() const { return curves_.get(); }

    Curve operator[](std::size_t curve) const {
        const GtsBBCurves& all = *curves_;
        const std::int64_t first = all.offsets[curve];
        return {static_cast<std::size_t>(all.offsets[curve + 1] - first),
                reinterpret_cast<const Point*>(all.points) + first,
                all.closed[curve] != 0,
                all.planes == nullptr ? -1 : all.planes[curve],
                all.ids + first,
                all.other_ids == nullptr ? nullptr : all.other_ids + first};
    }

private:
    std::unique_ptr<GtsBBCurves, void (*)(GtsBBCurves*)> curves_;
};

}  // namespace gts_bb

#endif  // GTS_BBOX_RESULTS_HPP
