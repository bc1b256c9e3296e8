// libgts's arithmetic on boxes. The order of every operation and comparison here is observable,
// down to what NaN and inverted boxes give.
#pragma once

#include "gts/compat/arithmetic.hpp"
#include "gts/compat/coordinates.hpp"
#include "runtime/simd.hpp"

namespace gts_bbox {

/// Whether the setter takes this range. If not, logs its critical.
inline bool setter_accepts(const Box3& range) {
    if (range.is_ordered()) [[likely]] {
        return true;
    }
    g_return_if_fail_warning(G_LOG_DOMAIN, "gts_bbox_set", "x2 >= x1 && y2 >= y1 && z2 >= z1");
    return false;
}

/// `overlaps`, without a branch: in a tree walk each of the six would be mispredicted.
inline bool overlaps_at_once(const Box3& a, const Box3& b) {
    using baseline::Double2;
    const auto is_past = [](const Point& low, const Point& high) {
        const auto from = [](const Point& p, std::size_t axis) {
            return Double2::generate([&](std::size_t lane) { return p[axis + lane]; });
        };
        return either(from(low, 0) > from(high, 0), from(low, 1) > from(high, 1));
    };
    return either(is_past(a.low, b.high), is_past(b.low, a.high)).bits() == 0;
}

inline double diagonal2(const Box3& box) {
    return as_libgts::norm2(box.high - box.low);
}

template <class T>
struct DistanceBounds {
    T lower;
    T upper;
};

/// Squared bounds on the distance to an object that touches all six sides of a box. The upper one
/// is the MINMAXDIST of Roussopoulos et al., "Nearest Neighbor Queries" (1995).
template <class T>
DistanceBounds<T> distance_bounds(const Vec3<T>& low, const Vec3<T>& high, const Vec3<T>& p) {
    Vec3<T> gap;
    Vec3<T> near;
    Vec3<T> far;
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 3; ++k) {
        const T to_low = square(low[k] - p[k]);
        const T to_high = square(p[k] - high[k]);
        gap[k] = select(p[k] < low[k], to_low, select(p[k] > high[k], to_high, T(0)));
        near[k] = min(to_low, to_high);
        far[k] = max(to_high, to_low);
    }
    const T upper =
        min(min(near[0] + far[1] + far[2], far[0] + near[1] + far[2]), far[0] + far[1] + near[2]);
    return {gap[0] + gap[1] + gap[2], upper};
}

inline DistanceBounds<double> distance_bounds(const Box3& box, const Point& p) {
    return distance_bounds(box.low, box.high, p);
}

/// For two boxes at once.
inline DistanceBounds<baseline::Double2> distance_bounds(const Box3& a, const Box3& b,
                                                         const Point& p) {
    using baseline::Double2;
    const auto paired = [](const Point& first, const Point& second) {
        const auto along = [&](std::size_t k) {
            return Double2::generate(
                [&](std::size_t lane) { return lane == 0 ? first[k] : second[k]; });
        };
        return Vec3<Double2>{along(0), along(1), along(2)};
    };
    return distance_bounds(paired(a.low, b.low), paired(a.high, b.high), vec_cast<Double2>(p));
}

}  // namespace gts_bbox
