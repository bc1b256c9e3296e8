#include "contact/way_out.hpp"

#include "contact/clash.hpp"
#include "contact/near_pairs.hpp"
#include "contact/scales.hpp"
#include "geometry/nearest_points.hpp"
#include "geometry/polygon.hpp"

namespace gts_bbox {
namespace {

/// By separating axes. Nothing unless the two overlap by more than `touch` on all of them.
std::optional<WayOut> way_out_of(const Triangle& a, const Triangle& b, const Point& direction,
                                 double touch) {
    std::array<Point, 11> axes{unit_normal(a), unit_normal(b)};
    if (axes[0] == Point{} && axes[1] == Point{}) return {};
    for (std::size_t i = 0; i < 9; ++i)
        axes[2 + i] = unit_vector(cross(unit_vector(a[(i / 3 + 1) % 3] - a[i / 3]),
                                        unit_vector(b[(i + 1) % 3] - b[i % 3])));
    WayOut way{no_limit, direction, direction};
    for (Point axis : axes) {
        if (axis == Point{}) continue;
        if (dot(axis, direction) < 0) axis = -1.0 * axis;
        const Segment own = ends_along(a, axis);
        const Segment other = ends_along(b, axis);
        const double ahead = dot(axis, own[1] - other[0]);
        if (min(ahead, dot(axis, other[1] - own[0])) <= touch) return {};
        // A little past touching, so that the exact tests mostly find the two apart.
        const double rate = dot(axis, direction);
        if (rate > epsilon && (ahead + touch / 32) / rate < way.length)
            way = {(ahead + touch / 32) / rate, direction, axis};
    }
    return way;
}

}  // namespace

WayOutSearch::WayOutSearch(const Part& first, const Part& second, Insides insides)
    : first_(first),
      second_(second),
      insides_(insides),
      finest_(finest_depth(first.posed, second.posed)) {}

/// How far the inside goes on from a point in it, or on its surface.
double WayOutSearch::chord_of(const Part& part, const Point& p, const Point& direction) const {
    if (!part.has_inside() || insides_ == Insides::none) return 0;
    const double longest = 2 * size_of(part.posed.bounds());
    double length = min(part.posed.first_hit({p, {}, direction, finest_ / 8, longest}), longest);
    const auto holds_at = [&](double t) {
        const Point q = p + t * direction;
        return part.holds(q, insides_) &&
               !part.posed.closest(q, Match::none(finest_ / 4)).is_found();
    };
    if (!part.model->solid().is_open()) return holds_at(length / 2) ? length : 0;
    // The inside may end at a hole.
    double held = 0;
    while (length - held > finest_ + 4 * epsilon * length) {
        const double middle = (held + length) / 2;
        (holds_at(middle) ? held : length) = middle;
    }
    return held;
}

std::optional<WayOut> WayOutSearch::step_by_crossings(const Part& moved,
                                                      const Point& direction) const {
    std::optional<WayOut> longest;
    Point p{};
    unsigned count = 0;
    const unsigned wanted = direction == Point{} ? 1 : tuned::crossings_per_step;
    visit_near_pairs(first_.posed, moved.posed, {0, true}, [&](Slot own, Slot other) {
        const Triangle a = first_.posed.triangle(own);
        const Triangle b = moved.posed.triangle(other);
        if (const std::optional<WayOut> way = way_out_of(a, b, direction, finest_)) {
            ++count;
            if (!longest || way->length > longest->length) {
                longest = way;
                p = common_point(a, b);
            }
        }
        return count < wanted ? 0.0 : -1.0;
    });
    if (!longest || direction == Point{}) return longest;
    const auto closed_chord = [&](const Part& part, const Point& way) {
        return part.has_inside() && part.model->components().are_closed ? chord_of(part, p, way)
                                                                        : 0;
    };
    longest->length = max(longest->length,
                          closed_chord(first_, direction) + closed_chord(moved, -1.0 * direction));
    return longest;
}

std::optional<WayOut> WayOutSearch::step_from(const Part& moved, const Point& direction) const {
    if (const std::optional<WayOut> way = step_by_crossings(moved, direction)) return way;
    // Flush faces, and a part within the other, overlap without any crossing.
    if (!collide(first_, moved, {0, insides_})) return {};
    WayOut way{0, direction, direction};
    if (insides_ != Insides::none) {
        const Penetration depth = find_depth(first_, moved, {finest_, insides_, finest_});
        if (depth.point && depth.lower > finest_) {
            if (direction != Point{})
                way.length = chord_of(first_, *depth.point, direction) +
                             chord_of(moved, *depth.point, -1.0 * direction) + finest_ / 32;
            return way;
        }
    }
    if (!clash_in_thin_walls(first_, moved, finest_)) return {};
    // Sheets may cross exactly along their edges, which a slight shift aside undoes.
    return step_by_crossings(moved.shifted(finest_ * Point{3, 5, 7}), direction).value_or(way);
}

std::optional<WayOut> WayOutSearch::along(const Point& direction, double limit) const {
    WayOut way{0, direction, direction};
    double least_step = finest_;
    while (way.length <= limit) {
        const std::optional<WayOut> step =
            step_from(second_.shifted(way.length * direction), direction);
        if (!step) return way;
        // Where nothing tells how long the overlap lasts, the steps grow.
        if (step->length < least_step) least_step *= 1.25;
        way = {way.length + max(step->length, least_step), direction, step->normal};
    }
    return {};
}

}  // namespace gts_bbox
