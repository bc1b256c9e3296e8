// gts-bbox: how C++ ranges become the inputs of queries. Include <gts-bbox/index.hpp>.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_VIEWS_HPP
#define GTS_BBOX_VIEWS_HPP

#include <gts-bbox/index.h>

#include <array>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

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

/// For an overload that `{}` must not choose in place of the options.
template <class T>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<T>, int>;

template <class Range>
using ElementOf = Bare<decltype(*std::data(std::declval<const Range&>()))>;

/// Whether an argument of this type is a temporary that holds its elements itself. A view, such as
/// std::span, gives the same access to them whether or not it is const.
template <class Argument, class = void>
inline constexpr bool is_temporary_owner = false;
template <class Argument>
inline constexpr bool is_temporary_owner<Argument, std::void_t<ElementOf<Bare<Argument>>>> =
    !std::is_reference_v<Argument> && std::is_move_constructible_v<Bare<Argument>> &&
    !std::is_same_v<decltype(std::data(std::declval<Bare<Argument>&>())),
                    decltype(std::data(std::declval<const Bare<Argument>&>()))>;

template <class Row, class = void>
inline constexpr bool is_array = false;
template <class Row>
inline constexpr bool is_array<Row, std::void_t<decltype(std::declval<const Row&>()[0])>> = true;

/// How many rows of `Width` numbers one element holds.
template <class Element, std::size_t Width>
constexpr std::size_t rows_in() {
    if constexpr (is_array<Element>) {
        using Part = typename PartOf<Element>::Type;
        if constexpr (!std::is_arithmetic_v<Part> &&
                      sizeof(Part) >= Width * sizeof(typename NumberIn<Part>::Type))
            return sizeof(Element) / sizeof(Part) * rows_in<Part, Width>();
    }
    return 1;
}

}  // namespace detail

/// A contiguous range as rows of `Width` numbers. The range holds plain numbers; or an element for
/// each row, which is an array or a vector type that starts with its numbers; or arrays of those. A
/// temporary container is kept alive, and any other range must outlive this.
template <std::size_t Width>
struct Rows : GtsBBArray {
    Rows(const GtsBBArray& array) : GtsBBArray(array) {}

    template <class Range, class Element = detail::ElementOf<Range>>
    Rows(const Range& range)
        : GtsBBArray{std::data(range), static_cast<std::size_t>(std::size(range)), 0, 0} {
        using Number = typename detail::NumberIn<Element>::Type;
        type = detail::type_of<Number>();
        if constexpr (std::is_arithmetic_v<Element>) {
            if (count % Width != 0)
                throw Error(GTS_BB_ERROR_ARGUMENT, "the numbers do not make whole rows");
            count /= Width;
        } else {
            static_assert(sizeof(Element) >= Width * sizeof(Number),
                          "the elements are too short for a row");
            constexpr std::size_t rows = detail::rows_in<Element, Width>();
            count *= rows;
            stride = sizeof(Element) / rows;
            if (std::is_integral_v<Number> && detail::is_array<Element> &&
                stride > Width * sizeof(Number))
                throw Error(
                    GTS_BB_ERROR_ARGUMENT,
                    "the elements have more indices than a row; cut polygons into triangles first");
        }
    }

    template <class Range, std::enable_if_t<detail::is_temporary_owner<Range>, int> = 0>
    Rows(Range&& range)
        : Rows(std::make_shared<detail::Bare<Range>>(std::forward<Range>(range)), 0) {}

    std::shared_ptr<const void> owner;

private:
    template <class Range>
    Rows(std::shared_ptr<Range> range, int) : Rows(*range) {
        owner = std::move(range);
    }
};

/// The corners of primitives, `Count` for each. An array of just that many numbers is one
/// primitive.
template <std::size_t Count>
struct Corners : Rows<3> {
    template <class Range, std::enable_if_t<std::is_convertible_v<Range, Rows<3>>, int> = 0>
    Corners(Range&& range) : Rows<3>(std::forward<Range>(range)) {
        if constexpr (!std::is_base_of_v<GtsBBArray, detail::Bare<Range>>) {
            using Element = detail::ElementOf<std::remove_reference_t<Range>>;
            if (!detail::is_array<Element> ||
                stride != Count * 3 * sizeof(typename detail::NumberIn<Element>::Type))
                return;
            count *= Count;
            stride /= Count;
        }
    }
};

/// Row-major matrices of 4 by 4 numbers, or of 3 by 4.
struct Poses : GtsBBPoses {
    static Poses of_4x4(const Rows<16>& matrices) {
        return {{sizeof(GtsBBPoses), 4, matrices}, matrices.owner};
    }
    static Poses of_3x4(const Rows<12>& matrices) {
        return {{sizeof(GtsBBPoses), 3, matrices}, matrices.owner};
    }

    std::shared_ptr<const void> owner{};
};

/// The fields are those of GtsBBOptions. The three that point to arrays also have a setter.
class Options : public GtsBBOptions {
public:
    Options() : GtsBBOptions GTS_BB_OPTIONS_INIT {}

    Options& set_limits(Rows<1> each) { return keep(limits, std::move(each), 0); }
    /// One id for each row, or the same number of ids for each.
    Options& set_skip(Rows<1> ids) { return keep(skip, std::move(ids), 1); }
    Options& set_pose(Poses one) { return keep(pose, std::move(one), 2); }

    /// Whether a query of one point or ray would do the same without them.
    [[nodiscard]] bool are_plain() const {
        return size == sizeof(GtsBBOptions) && progress == nullptr && limits == nullptr &&
               skip == nullptr && cull == 0 && weld == 0 && pose == nullptr && solid == 0 &&
               sign == 0;
    }

private:
    template <class Field, class Value>
    Options& keep(const Field*& field, Value value, std::size_t place) {
        const auto kept = std::make_shared<Value>(std::move(value));
        field = kept.get();
        kept_[place] = kept;
        return *this;
    }

    std::array<std::shared_ptr<const void>, 3> kept_;
};

/// Rays of temporary containers, which it keeps alive. Hold it as `auto`, and reach its fields by
/// `->`.
class OwningRays {
public:
    OwningRays(const GtsBBRays& rays, Rows<3> origins, Rows<3> targets)
        : rays_(rays), rows_{std::move(origins), std::move(targets)} {}

    GtsBBRays* operator->() { return &rays_; }
    operator const GtsBBRays&() const& { return rays_; }
    /// A copy would outlive the containers.
    operator GtsBBRays() && = delete;

private:
    GtsBBRays rays_;
    std::array<Rows<3>, 2> rows_;
};

inline GtsBBRays rays(const Rows<3>& origins, const Rows<3>& directions) {
    return {origins, directions, 0, unlimited, GTS_BB_DIRECTIONS};
}

inline GtsBBRays segments(const Rows<3>& starts, const Rows<3>& ends) {
    return {starts, ends, 0, 1, GTS_BB_END_POINTS};
}

template <class A, class B,
          std::enable_if_t<detail::is_temporary_owner<A> || detail::is_temporary_owner<B>, int> = 0>
OwningRays rays(A&& origins, B&& directions) {
    const Rows<3> first(std::forward<A>(origins));
    const Rows<3> second(std::forward<B>(directions));
    return {rays(first, second), first, second};
}

template <class A, class B,
          std::enable_if_t<detail::is_temporary_owner<A> || detail::is_temporary_owner<B>, int> = 0>
OwningRays segments(A&& starts, B&& ends) {
    const Rows<3> first(std::forward<A>(starts));
    const Rows<3> second(std::forward<B>(ends));
    return {segments(first, second), first, second};
}

inline GtsBBGrid grid(const Point& origin, const Point& spacing,
                      const std::array<std::size_t, 3>& shape) {
    return {sizeof(GtsBBGrid),
            {origin[0], origin[1], origin[2]},
            {spacing[0], spacing[1], spacing[2]},
            {shape[0], shape[1], shape[2]},
            {}};
}

}  // namespace gts_bb

#endif  // GTS_BBOX_VIEWS_HPP
