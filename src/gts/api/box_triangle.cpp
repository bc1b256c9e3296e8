// A box against a triangle, by the 13 separating axes of Akenine-Moller, "Fast 3D Triangle-Box
// Overlap Testing" (2001), rounded as libgts rounds them. Any one axis decides a miss, so we are
// free to try the likeliest first. A miss that rounding could explain is then decided exactly.
#include <algorithm>

#include "geometry/intersect.hpp"
#include "geometry/predicates.hpp"
#include "gts/compat/box_arithmetic.hpp"
#include "gts/tolerances.hpp"

using namespace gts_bbox;

namespace {

/// libgts's tests, on corners relative to the box's centre. Each notes how wide a gap it found.
class SlantedAxes {
public:
    SlantedAxes(const Triangle& corners, const Point& half_size)
        : corners_(corners), half_size_(half_size) {}

    bool separate() {
        const auto& [a, b, c] = corners_;
        const Point ab = b - a;
        const Point bc = c - b;
        const Point ca = a - c;
        return edge_separates<0>(ab, a, c) || edge_separates<1>(ab, a, c) ||
               edge_separates<2>(ab, b, c) || edge_separates<0>(bc, a, c) ||
               edge_separates<1>(bc, a, c) || edge_separates<2>(bc, a, b) ||
               edge_separates<0>(ca, a, b) || edge_separates<1>(ca, a, b) ||
               edge_separates<2>(ca, b, c) || plane_separates(as_libgts::cross(ab, bc));
    }

    /// Whether the gap is more than rounding can make; docs/numerics.md derives the bounds.
    [[nodiscard]] bool is_gap_certain(const Point& centre) const {
        const auto& [a, b, c] = corners_;
        const double size = max_norm(max(max(abs(a), abs(b)), max(abs(c), abs(half_size_))));
        const double error = derived::classic_gap_error * size * (size + max_norm(centre));
        return gap_ >
               (is_of_plane_ ? size * error : error + derived::classic_float_underflow * size) +
                   derived::underflow_error;
    }

private:
    /// Projects two corners on `edge` x `axis`. Which two, and the float in the radius, are
    /// libgts's.
    template <std::size_t axis>
    bool edge_separates(const Point& edge, const Point& p, const Point& q) {
        constexpr std::size_t first = axis == 0 ? 1 : 0;
        constexpr std::size_t last = axis == 2 ? 1 : 2;
        const auto project = [&](const Point& corner) {
            return (axis == 1 ? -1 : 1) * as_libgts::difference_of_products(
                                              edge[last], corner[first], edge[first], corner[last]);
        };
        const double at_p = project(p);
        const double at_q = project(q);
        const double radius =
            as_libgts::sum_of_products(rounded_to_float(abs(edge[last])), half_size_[first],
                                       rounded_to_float(abs(edge[first])), half_size_[last]);
        if (!(min(at_p, at_q) > radius || max(at_q, at_p) < -radius)) return false;
        gap_ = min(abs(at_p), abs(at_q)) - (1 + derived::classic_float_error) * radius;
        return true;
    }

    bool plane_separates(const Point& normal) {
        Point frontmost{};
        for (std::size_t k = 0; k < 3; ++k)
            frontmost[k] = normal[k] > 0 ? half_size_[k] : -half_size_[k];
        is_of_plane_ = true;
        gap_ = as_libgts::dot(normal, -1.0 * frontmost - corners_[0]);
        if (gap_ > 0) return true;
        gap_ = -as_libgts::dot(normal, frontmost - corners_[0]);
        return !(gap_ <= 0);
    }

    Triangle corners_;
    Point half_size_;
    double gap_ = 0;
    bool is_of_plane_ = false;
};

[[gnu::noinline]] bool meets_exactly(const Box3& box, const Triangle& corners) {
    const auto is_finite = [](const Point& p) {
        return std::ranges::all_of(p, [](double x) { return std::isfinite(x); });
    };
    if (!std::ranges::all_of(corners, is_finite)) return false;
    // The box may have infinite sides, which this cuts off.
    const Box3 common = intersection(box, bounds_of(corners));
    return common.is_ordered() && intersects(corners, common);
}

[[gnu::noinline]] bool overlaps_nearby(const GtsBBox* given, const GtsPoint* a, const GtsPoint* b,
                                       const GtsPoint* c) {
    const Box3 box = box_of(given);
    const Triangle corners{point_of(a), point_of(b), point_of(c)};
    const Point centre = 0.5 * (box.high + box.low);
    const Point half_size = 0.5 * (box.high - box.low);
    const Triangle shifted{corners[0] - centre, corners[1] - centre, corners[2] - centre};
    if (overlaps_at_once(bounds_of(shifted), {-1.0 * half_size, half_size})) {
        SlantedAxes axes(shifted, half_size);
        if (!axes.separate()) return true;
        if (axes.is_gap_certain(centre)) return false;
    }
    return meets_exactly(box, corners);
}

[[gnu::always_inline]] inline bool overlaps_triangle(const GtsBBox* box, const GtsPoint* a,
                                                     const GtsPoint* b, const GtsPoint* c) {
    using baseline::Double2;
    const auto are_apart_on = [&](std::size_t axis) {  // or on the next one
        const auto two_of = [&](const double& x) { return Double2::load(&x + axis); };
        const Double2 low = two_of(box->x1);
        const Double2 high = two_of(box->x2);
        // Past this, neither libgts's centre and half-size nor the box itself can reach.
        const Double2 room = Double2(derived::classic_side_error) * (abs(low) + abs(high)) +
                             Double2(derived::underflow_error);
        return either(min(two_of(c->x), min(two_of(b->x), two_of(a->x))) > high + room,
                      low - room > max(two_of(c->x), max(two_of(b->x), two_of(a->x))));
    };
    return either(are_apart_on(0), are_apart_on(1)).bits() == 0 && overlaps_nearby(box, a, b, c);
}

}  // namespace

gboolean gts_bbox_overlaps_triangle(GtsBBox* bb, GtsTriangle* t) {
    g_return_val_if_fail(bb != NULL, FALSE);
    g_return_val_if_fail(t != NULL, FALSE);
    const GtsSegment& first = t->e1->segment;
    return overlaps_triangle(bb, &first.v1->p, &first.v2->p, &third_vertex(t)->p);
}

gboolean gts_bbox_overlaps_segment(GtsBBox* bb, GtsSegment* s) {
    g_return_val_if_fail(bb != NULL, FALSE);
    g_return_val_if_fail(s != NULL, FALSE);
    return overlaps_triangle(bb, &s->v1->p, &s->v2->p, &s->v1->p);
}
