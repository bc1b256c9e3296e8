// How coarsely a mesh's coordinates were rounded, as far as they show. Gaps of that size are no
// part of the design.
#pragma once

#include <algorithm>

#include "geometry/box.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {

class Precision {
public:
    explicit Precision(const Box3& mesh)
        : is_near_origin_(magnitude(mesh) <= chosen::floats_reach_in_meshes * size_of(mesh)) {}

    /// The magnitude at which these points may have been rounded to floats. They may have been
    /// printed or scaled since, but not where floats would be too coarse for them. There they can
    /// only have been rounded before they were moved.
    template <std::size_t Count>
    [[nodiscard]] double float_magnitude(const std::array<Point, Count>& points) const {
        const Box3 box = bounds_of(points);
        const auto is_float = [](const Point& p) {
            return max_norm(p) <= std::numeric_limits<float>::max() &&
                   std::ranges::all_of(p, [](double x) { return rounded_to_float(x) == x; });
        };
        const bool may_be_floats =
            (is_near_origin_ && could_be_floats(box)) || std::ranges::all_of(points, is_float);
        return max(least_float_magnitude(box), may_be_floats ? magnitude(box) : 0);
    }

    /// Beside an edge or a face.
    template <std::size_t Count>
    [[nodiscard]] double widest_crack(const std::array<Point, Count>& corners) const {
        return min(chosen::crack_by_magnitude * float_magnitude(corners),
                   chosen::crack_by_length * size_of(bounds_of(corners)));
    }

    /// Between two closed parts. Where floats would be too coarse for a face, its coordinates are
    /// round numbers rather than rounded ones.
    [[nodiscard]] double widest_gap(const Triangle& face) const {
        const Box3 box = bounds_of(face);
        if (is_near_origin_ || could_be_floats(box)) return widest_crack(face);
        return min(chosen::crack_by_magnitude * least_float_magnitude(box), widest_crack(face));
    }

private:
    static bool could_be_floats(const Box3& box) {
        return magnitude(box) <= chosen::floats_reach_in_edges * size_of(box);
    }
    static double least_float_magnitude(const Box3& box) {
        return max(chosen::least_reach_in_edges * size_of(box),
                   chosen::doubles_as_floats * magnitude(box));
    }

    bool is_near_origin_;
};

/// Whether two faces with these unit normals are parallel but for rounding.
inline bool are_flush(const Point& a, const Point& b) {
    return abs(dot(a, b)) > 1 - chosen::parallel_cosine_gap;
}

}  // namespace gts_bbox
