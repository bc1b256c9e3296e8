// The coordinates in which a BVH keeps its float bounds.
#pragma once

#include <bit>
#include <cstdint>

#include "bvh/tolerances.hpp"
#include "geometry/box.hpp"

namespace gts_bbox {

/// Maps the geometry into [-1, 1]^3, so that floats serve at any scale and offset.
struct Frame {
    /// From beyond this, in local units, the rounding of a distance outgrows the detail of a scan.
    static constexpr double farthest_for_floats = 64;

    Point centre{};
    double scale = 1;  ///< a power of two

    static Frame around(const Box3& bounds) {
        const Point centre = 0.5 * (bounds.low + bounds.high);
        const double reach = max(max_norm(bounds.high - centre), max_norm(centre - bounds.low));
        // The floor keeps the margin above distances whose squares underflow.
        return {centre, std::ldexp(1.0, -std::ilogb(max(reach, 1 / derived::moderate)) - 1)};
    }

    /// One local unit in the caller's.
    [[nodiscard]] double unit() const {
        return std::bit_cast<double>((std::uint64_t{2046} << 52) -
                                     std::bit_cast<std::uint64_t>(scale));
    }

    [[nodiscard]] Point to_local(const Point& p) const { return scale * (p - centre); }

    /// The nearest point of the local cube of that half-size. It is no farther from any geometry
    /// than `p`, and it fits a float.
    [[nodiscard]] Point to_local_within(const Point& p, double half_size) const {
        const Point corner{half_size, half_size, half_size};
        return min(max(to_local(p), -1.0 * corner), corner);
    }
};

}  // namespace gts_bbox
