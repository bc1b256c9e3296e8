// Axis-aligned boxes of any dimension.
#pragma once

#include <limits>

#include "geometry/tolerances.hpp"
#include "geometry/vec.hpp"

namespace gts_bbox {

template <std::size_t N>
struct Box {
    using Corner = std::conditional_t<N == 3, Point, std::array<double, N>>;

    Corner low;
    Corner high;

    /// The box that any other widens.
    static Box empty() {
        Box box{};
        box.low.fill(std::numeric_limits<double>::max());
        box.high.fill(std::numeric_limits<double>::lowest());
        return box;
    }

    /// Only a strictly wider bound replaces ours: a NaN is ignored, and of 0 and -0 the first
    /// stays.
    void widen(const Box& other) {
        for (std::size_t k = 0; k < N; ++k) {
            low[k] = min(other.low[k], low[k]);
            high[k] = max(other.high[k], high[k]);
        }
    }

    void widen(const Corner& point) { widen(Box{point, point}); }

    /// No axis is inverted or NaN. The box may be flat.
    [[nodiscard]] bool is_ordered() const {
        for (std::size_t k = 0; k < N; ++k) {
            if (!std::islessequal(low[k], high[k])) return false;
        }
        return true;
    }

    [[nodiscard]] bool has_interior() const {
        for (std::size_t k = 0; k < N; ++k) {
            if (!std::isless(low[k], high[k])) return false;
        }
        return true;
    }

    bool operator==(const Box&) const = default;
};

using Box3 = Box<3>;

/// Inverted on an axis where the two are apart, and NaN where either is.
template <std::size_t N>
Box<N> intersection(const Box<N>& a, const Box<N>& b) {
    Box<N> common{};
    for (std::size_t k = 0; k < N; ++k) {
        common.low[k] = std::isnan(a.low[k]) ? a.low[k] : max(a.low[k], b.low[k]);
        common.high[k] = std::isnan(a.high[k]) ? a.high[k] : min(a.high[k], b.high[k]);
    }
    return common;
}

/// Touching counts. Only a gap separates, so a NaN overlaps everything.
template <std::size_t N>
bool overlaps(const Box<N>& a, const Box<N>& b) {
    for (std::size_t k = 0; k < N; ++k) {
        if (a.low[k] > b.high[k] || b.low[k] > a.high[k]) return false;
    }
    return true;
}

/// On each axis; 0 where they overlap.
inline Point gap_between(const Box3& a, const Box3& b) {
    return max(max(a.low - b.high, b.low - a.high), Point{});
}

template <std::size_t Count>
Box3 bounds_of(const std::array<Point, Count>& points) {
    Box3 box{points[0], points[0]};
    for (std::size_t i = 1; i < Count; ++i) box.widen(points[i]);
    return box;
}

/// An eighth of the surface area of a box of that half-size. Some of the perimeter is mixed in, so
/// that a thin box has an area too.
template <class T>
T box_area(const Vec3<T>& half_size) {
    const auto& [x, y, z] = static_cast<const std::array<T, 3>&>(half_size);
    return x * y + y * z + z * x + T(tuned::girth_in_area) * square(x + y + z);
}

/// A ray parallel to a coordinate axis.
struct AxisRay {
    Point origin;
    std::size_t axis = 0;
    int direction = 1;  ///< or -1

    [[nodiscard]] Box3 box() const {
        // From a table, since a store to one coordinate would stall the loads of the box.
        constexpr double inf = std::numeric_limits<double>::infinity();
        static constexpr Point reach[2][3] = {{}, {{inf, 0, 0}, {0, inf, 0}, {0, 0, inf}}};
        return {origin - reach[direction < 0][axis], origin + reach[direction > 0][axis]};
    }
};

inline Point centre_of(const Box3& box) {
    return 0.5 * (box.low + box.high);
}

/// The length of its longest side.
inline double size_of(const Box3& box) {
    return max_norm(box.high - box.low);
}

inline std::array<Point, 8> corners_of(const Box3& box) {
    std::array<Point, 8> corners;
    for (std::size_t i = 0; i < 24; ++i)
        corners[i / 3][i % 3] = ((i / 3 >> i % 3 & 1) != 0 ? box.high : box.low)[i % 3];
    return corners;
}

inline Box3 grown(const Box3& box, const Point& room) {
    return {box.low - room, box.high + room};
}
inline Box3 grown(const Box3& box, double room) {
    return grown(box, {room, room, room});
}

inline bool encloses(const Box3& outer, const Box3& inner) {
    return Box3{outer.low, inner.low}.is_ordered() && Box3{inner.high, outer.high}.is_ordered();
}

/// The largest absolute coordinate.
inline double magnitude(const Box3& box) {
    return max(max_norm(box.low), max_norm(box.high));
}

}  // namespace gts_bbox
