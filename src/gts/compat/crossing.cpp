#include "gts/compat/crossing.hpp"

#include <algorithm>

#include "geometry/predicates.hpp"

namespace gts_bbox {
namespace {

/// The sign of a . (b x c), or 0 if that is in doubt.
int certain_sign(const Point& a, const Point& b, const Point& c) {
    const Estimate volume = estimate_triple_product(a, b, c);
    return volume.has_certain_sign() ? sign(volume.value) : 0;
}

bool touch(const GtsSegment& a, const GtsSegment& b) {
    return a.v1 == b.v1 || a.v1 == b.v2 || a.v2 == b.v1 || a.v2 == b.v2;
}

}  // namespace

std::optional<bool> plainly_crosses(const Segment& segment, const Triangle& triangle) {
    const auto& [from, to] = segment;
    const auto& [a, b, c] = triangle;
    const auto in_range = [](const Point& p) { return is_in_range(p); };
    if (!std::ranges::all_of(segment, in_range) || !std::ranges::all_of(triangle, in_range)) {
        return {};
    }
    const Point span = to - from;
    const int by_ab = certain_sign(span, a - from, b - a);
    const int by_bc = certain_sign(span, b - from, c - b);
    const int by_ca = certain_sign(span, c - from, a - c);
    if (have_opposite_signs(by_ab, by_bc, by_ca)) return false;
    const int sides = certain_sign(from - a, b - a, c - a) * certain_sign(to - a, b - a, c - a);
    if (sides > 0) return false;
    if (sides * by_ab * by_bc * by_ca == 0) return {};
    return true;
}

bool crosses(const Libgts& gts, GtsPoint* from, GtsPoint* to, const GtsTriangle* triangle) {
    const auto [a, b, c] = oriented_points(triangle);
    const auto side = gts.orientation;
    int to_side = side(a, b, c, to);
    int from_side = side(a, b, c, from);
    if (to_side < 0 || from_side > 0) {
        std::swap(from, to);
        std::swap(from_side, to_side);
    }
    return to_side >= 0 && from_side <= 0 && side(a, from, c, to) >= 0 &&
           side(a, b, from, to) >= 0 && side(b, c, from, to) >= 0;
}

bool pierces(const Libgts& gts, const GtsTriangle* piercing, const GtsTriangle* pierced) {
    return std::ranges::any_of(edges_of(piercing), [&](const GtsEdge* edge) {
        const GtsSegment& segment = edge->segment;
        const auto is_touched = [&](const GtsEdge* own) { return touch(segment, own->segment); };
        return std::ranges::none_of(edges_of(pierced), is_touched) &&
               crosses(gts, &segment.v1->p, &segment.v2->p, pierced);
    });
}

}  // namespace gts_bbox
