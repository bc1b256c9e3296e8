#include "solid/nesting/containment.hpp"

#include "geometry/around.hpp"
#include "geometry/distance.hpp"
#include "geometry/intersect.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

/// Where a triangle's corners are, against the plane of another.
struct Sides {
    std::array<int, 3> signs;

    Sides(const Triangle& t, const Triangle& plane)
        : signs{orientation(plane, t[0]), orientation(plane, t[1]), orientation(plane, t[2])} {}

    [[nodiscard]] bool straddles() const {
        return have_opposite_signs(signs[0], signs[1], signs[2]);
    }
    [[nodiscard]] bool meets_along_a_line() const {
        return straddles() || std::ranges::count(signs, 0) == 2;
    }
    /// The corner whose two edges lead to the ends of that line.
    [[nodiscard]] std::size_t lone_corner() const {
        std::size_t i = 0;
        while (signs[i] == 0 || std::ranges::count(signs, signs[i]) > 1) ++i;
        return i;
    }
};

/// Whether the wedge of material at an edge of a body holds the half-plane of `p`. `face` starts
/// with that edge.
bool is_in_wedge(const Interior& body, const Triangle& face, const Point& p) {
    const Point& a = face[0];
    const Point& b = face[1];
    const Around inward({b, a}, face[2]);
    bool is_reached = true;
    body.visit_near(bounds_of(Segment{a, b}), [&](const Triangle& other) {
        for (std::size_t i = 0; i < 3; ++i) {
            const auto [from, to] = std::minmax(other[i], other[(i + 1) % 3]);
            const Point& apex = other[(i + 2) % 3];
            // On one line, lexicographic order is the order along it.
            if (from < std::max(a, b) && std::min(a, b) < to && is_degenerate({a, b, from}) &&
                is_degenerate({a, b, to}) && inward.compare(apex, face[2]) > 0 &&
                inward.compare(apex, p) <= 0) {
                is_reached = false;
            }
        }
    });
    return is_reached;
}

/// Whether `intruder` passes into the interior of a body along a line on its face `face`.
bool enters(const Triangle& intruder, const Interior& body, const Triangle& face) {
    const Sides of_face(face, intruder);
    if (!of_face.meets_along_a_line()) return false;
    const Sides of_intruder(intruder, face);
    if (!of_intruder.meets_along_a_line()) return false;
    // Each sign compares an end of one's line with an end of the other's.
    const std::size_t i = of_face.lone_corner();
    const std::size_t j = of_intruder.lone_corner();
    std::array<bool, 3> has_sign{};
    for (const std::size_t own : {1, 2}) {
        for (const std::size_t theirs : {1, 2})
            has_sign[1 + orientation(face[i], face[(i + own) % 3], intruder[j],
                                     intruder[(j + theirs) % 3])] = true;
    }
    if (!has_sign[0] || !has_sign[2]) return false;
    for (std::size_t k = 0; k < 3; ++k) {
        if (of_face.straddles()
                ? of_intruder.signs[k] < 0
                : of_intruder.signs[k] != 0 &&
                      is_in_wedge(body, {face[(i + 1) % 3], face[(i + 2) % 3], face[i]},
                                  intruder[k])) {
            return true;
        }
    }
    return false;
}

/// Calls `visit(intruder, face)` wherever `guest` enters `host`, until that returns true.
bool any_entry(const Interior& guest, const Interior& host,
               FunctionRef<bool(const Triangle&, const Triangle&)> visit) {
    return guest.any_pair_with(host, [&](const Triangle& intruder, const Triangle& face) {
        return enters(intruder, host, face) && visit(intruder, face);
    });
}

bool is_entered(const Interior& body, const Interior& other) {
    return any_entry(other, body, [](const Triangle&, const Triangle&) { return true; });
}

std::optional<Point> point_behind(const Interior& body, const Triangle& face, double depth) {
    const Point p = centroid(face) - depth * unit_normal(face);
    return body.side_of(p) == Side::inside ? std::optional(p) : std::nullopt;
}

/// The winding number of a closed body at a point just behind a face that has area: infinitely near
/// its first corner, and then its first edge. No number is rounded for it.
std::int64_t winding_behind(const Triangle& face, const Interior& body) {
    AxisRay ray{face[0], largest_axis(abs(unit_normal(face))), 0};
    while ((ray.direction = -orientation_along(ray.axis, face[0], face[1], face[2])) == 0)
        ray.axis = (ray.axis + 1) % 3;
    const auto sign_there = [&](auto sign_at) {
        int found = 0;
        for (std::size_t i = 0; i < 3 && found == 0; ++i) found = sign_at(face[i]);
        return found;
    };
    std::int64_t winding = 0;
    body.visit_near(ray.box(), [&](const Triangle& t) {
        const int turn = orientation_along(ray.axis, t[0], t[1], t[2]);
        for (std::size_t i = 0; i < 3; ++i) {
            if (turn == 0 || turn != sign_there([&](const Point& p) {
                                 return orientation_along(ray.axis, t[i], t[(i + 1) % 3], p);
                             }))
                return;
        }
        // A triangle in the plane of the face is behind the ray.
        if (sign_there([&](const Point& p) { return orientation(t, p); }) == -turn * ray.direction)
            winding += std::int64_t{turn} * ray.direction;
    });
    return winding;
}

/// For closed bodies: whether one point of the first lies in the second.
bool starts_in(const Interior& body, const Interior& other) {
    const auto face = std::ranges::find_if(body.triangles(), [&](const Triangle& t) {
        return !is_degenerate(t) && winding_behind(t, body) != 0;
    });
    return face != body.triangles().end() && winding_behind(*face, other) != 0;
}

/// One point of a closed body; or, as an open one may be partly in anything, one behind each of its
/// outermost faces. None if it is too thin to hold a double.
std::vector<Point> points_within(const Interior& body, bool is_one_enough) {
    const double depth = body.allowance();
    std::vector<Point> points;
    for (std::size_t axis = 0; axis < 3 && !is_one_enough; ++axis) {
        const auto [low, high] = std::ranges::minmax(body.triangles(), {}, [&](const Triangle& t) {
            return std::pair(centroid(t)[axis], centroid(t));
        });
        for (const Triangle& face : {low, high}) {
            if (const std::optional<Point> p = point_behind(body, face, depth))
                points.push_back(*p);
        }
    }
    if (!points.empty()) return points;
    for (const Triangle& face :
         body.triangles().first(std::min<std::size_t>(body.triangles().size(), 64))) {
        for (const double share : chosen::probe_depths) {
            if (const std::optional<Point> p = point_behind(body, face, share * depth)) return {*p};
        }
    }
    return {};
}

/// Just in front of `intruder` and just behind `face`, along the line where they meet.
std::optional<Segment> path_beside(const Triangle& intruder, const Triangle& face, double depth) {
    const Point out = unit_normal(intruder);
    const Point in = -1.0 * unit_normal(face);
    if (1 + dot(out, in) < chosen::flush_cosine_gap) return {};
    const std::size_t i = Sides(face, intruder).lone_corner();
    const auto end = [&](std::size_t step) {
        const Point along = face[(i + step) % 3] - face[i];
        const double rise = dot(along, out);
        const double share =
            rise == 0 ? 1 : clamp(dot(intruder[0] - face[i], out) / rise, 0.0, 1.0);
        return face[i] + share * along;
    };
    // Only as far as the intruder reaches.
    const Point start = end(1);
    const Point along = end(2) - start;
    const auto [low, high] = std::minmax({detail::coefficient_along(intruder[0] - start, along),
                                          detail::coefficient_along(intruder[1] - start, along),
                                          detail::coefficient_along(intruder[2] - start, along)});
    const Point beside = start + depth / (1 + dot(out, in)) * (out + in);
    return Segment{beside + clamp(low, 0.0, 1.0) * along, beside + clamp(high, 0.0, 1.0) * along};
}

}  // namespace

bool seems_covered(const Interior& inner, BodiesNear bodies_near) {
    const double depth = inner.allowance();
    const auto is_bare = [&](const Point& p) {
        bool is_covered = false;
        bodies_near({p, p}, [&](const Interior& body) {
            is_covered = is_covered || body.side_of(p) != Side::outside;
        });
        return !is_covered && inner.side_of(p) == Side::inside;
    };
    // A bare piece has a whole face of the body, or else an edge where another enters it.
    if (std::ranges::any_of(inner.triangles(), [&](const Triangle& face) {
            return inner.has_normal(face) && is_bare(centroid(face) - depth * unit_normal(face));
        })) {
        return false;
    }
    const auto is_bare_beside = [&](const Triangle& intruder, const Triangle& face) {
        if (!inner.has_normal(intruder) || !inner.has_normal(face)) return false;
        const std::optional<Segment> path = path_beside(intruder, face, depth);
        if (!path) return false;
        const Ray ray{(*path)[0], (*path)[0], (*path)[1], 0, 1};
        std::vector<double> stops{0, 1};
        bodies_near(bounds_of(*path), [&](const Interior& body) {
            body.visit_near(bounds_of(*path), [&](const Triangle& t) {
                if (const std::optional<RayHit> hit = hit_triangle(ray, t)) stops.push_back(hit->t);
            });
        });
        std::ranges::sort(stops);
        const Point along = ray.direction().rounded();
        for (std::size_t i = 1; i < stops.size(); ++i) {
            if ((stops[i] - stops[i - 1]) * max_norm(along) > depth &&
                is_bare(ray.origin + 0.5 * (stops[i - 1] + stops[i]) * along))
                return true;
        }
        return false;
    };
    bool is_found = false;
    bodies_near(inner.layer().box, [&](const Interior& body) {
        is_found = is_found || any_entry(body, inner, is_bare_beside);
    });
    return !is_found;
}

Containment containment(const Interior& inner, const Interior& outer) {
    const bool are_closed = !inner.layer().is_open() && !outer.layer().is_open();
    if (is_entered(inner, outer)) {
        const auto only_outer = [&](const Box3&, FunctionRef<void(const Interior&)> visit) {
            visit(outer);
        };
        return seems_covered(inner, only_outer) ? Containment::judged : Containment::none;
    }
    if (are_closed) return starts_in(inner, outer) ? Containment::proven : Containment::none;
    const std::vector<Point> points = points_within(inner, false);
    if (points.empty() || std::ranges::any_of(points, [&](const Point& p) {
            return outer.side_of(p) == Side::outside;
        })) {
        return Containment::none;
    }
    return Containment::judged;
}

bool do_interiors_meet(const Interior& a, const Interior& b) {
    const auto has_a_point_in = [](const Interior& one, const Interior& other) {
        if (!one.layer().is_open() && !other.layer().is_open()) return starts_in(one, other);
        return std::ranges::any_of(points_within(one, !one.layer().is_open()), [&](const Point& p) {
            return other.side_of(p) == Side::inside;
        });
    };
    return has_a_point_in(a, b) || is_entered(a, b) || has_a_point_in(b, a);
}

}  // namespace gts_bbox
