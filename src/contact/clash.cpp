#include "contact/clash.hpp"

#include "bvh/query/nearest.hpp"
#include "contact/moved_box.hpp"
#include "contact/near_pairs.hpp"
#include "contact/primitive_pair.hpp"
#include "geometry/polygon.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

double crack_of(const Posed& part) {
    const Box3& box = part.bvh().bounds;
    return part.stretch() * Precision(box).widest_crack(Segment{box.low, box.high});
}

/// The part of `above` that lies over `base`.
Polygon part_over(const Triangle& base, const Triangle& above, double slack) {
    Polygon part(above.begin(), above.end());
    for (const Plane& side : walls_around(base)) part = part_of(part, side, 0, slack);
    return part;
}

/// Each test looks at the shapes around one point, and so does not depend on their triangles.
class ThinWalls {
public:
    ThinWalls(const Part& first, const Part& second, double reach)
        : parts_{&first, &second},
          reach_(reach),
          slack_(slack_between(first.posed, second.posed)),
          crack_(max(min(max(crack_of(first.posed), crack_of(second.posed)),
                         chosen::widest_coincidence * reach),
                     4 * slack_)),
          may_pass_(depth_of_boxes(first.posed, second.posed) > chosen::least_passage * reach) {}

    bool run() {
        bool is_found = false;
        visit_near_pairs(posed(0), posed(1), {crack_}, [&](Slot a, Slot b) {
            const std::array faces{posed(0)[a], posed(1)[b]};
            is_found = are_copies_at({faces[0].corners, faces[1].corners}) ||
                       (may_pass_ && intersects(faces[0], faces[1]) &&
                        (passes(0, faces[0].corners, faces[1].corners) ||
                         passes(1, faces[1].corners, faces[0].corners)));
            return is_found ? -1 : crack_;
        });
        return is_found;
    }

private:
    using Faces = std::array<Triangle, 2>;

    [[nodiscard]] const Posed& posed(std::size_t part) const { return parts_[part]->posed; }

    /// The faces coincide, and so do the parts for `reach_` around. Sheets that merely lie on each
    /// other do that too, so those must also look alike from afar.
    [[nodiscard]] bool are_copies_at(const Faces& faces) const {
        const Point normal = unit_normal(faces[0]);
        if (!are_flush(normal, unit_normal(faces[1]))) return false;
        const Polygon common = part_over(faces[0], faces[1], 0);
        if (common.size() < 3) return false;
        const Point p = mean_of(common);
        const Point along = any_perpendicular(normal);
        const auto are_alike_at = [&](double size) {
            return std::ranges::all_of(corners_of(grown({}, size)), [&](const Point& way) {
                const Point q =
                    p + way[0] * along + way[1] * cross(normal, along) + way[2] * normal;
                const double distance = posed(0).closest(q).value;
                return abs(posed(1).closest(q).value - distance) <= crack_ &&
                       (distance <= 2 * crack_ || parts_[0]->holds(q) == parts_[1]->holds(q));
            });
        };
        if (!are_alike_at(reach_)) return false;
        const double thickness = 2 * reach_ - posed(0).closest(p + reach_ * normal).value -
                                 posed(0).closest(p - reach_ * normal).value;
        return thickness > 4 * crack_ || are_alike_at(size_of(posed(0).bounds()));
    }

    /// Whether the part that has `face` passes through the other at the face `wall`.
    [[nodiscard]] bool passes(std::size_t part, const Triangle& face, const Triangle& wall) const {
        const Plane plane{wall[0], unit_normal(wall)};
        if (plane.normal == Point{}) return false;
        const Polygon cut =
            part_of(part_of(part_over(wall, face, slack_), plane, 0, slack_), plane, 1, slack_);
        if (cut.empty()) return false;
        const Point normal = unit_normal(face);
        Point line = unit_vector(cross(normal, plane.normal));
        if (line == Point{}) line = any_perpendicular(plane.normal);
        const Crossing at{part, mean_of(ends_along(cut, line)), plane.normal, line};
        for (const Point& up : {plane.normal, -1.0 * plane.normal}) {
            const std::array ways{cross(line, normal), longest_edge_of(face),
                                  ends_along(face, up)[1] - at.point};
            if (std::ranges::none_of(ways, [&](const Point& way) { return has_arm(at, way, up); }))
                return false;
        }
        // A shaft that fits its bore passes only the very edge of the wall.
        const Point across = cross(at.normal, line);
        const std::array ways{line, across, unit_vector(line + across), unit_vector(line - across)};
        const double radius = radius_at(at);
        return std::ranges::all_of(ways, [&](const Point& way) {
            return has_wall_at(at, radius * way) && has_wall_at(at, -radius * way);
        });
    }

    struct Crossing {
        std::size_t part;  ///< that passes
        Point point;
        Point normal;  ///< of the wall
        Point line;    ///< on which the two faces meet
    };

    /// Whether the part goes on in a nearly straight line until it is beyond reach of the wall.
    [[nodiscard]] bool has_arm(const Crossing& at, const Point& way, const Point& up) const {
        const double rise = dot(unit_vector(way), up);
        if (abs(rise) < chosen::parallel_cosine_gap) return false;
        const Point per_height = 1 / rise * unit_vector(way);
        for (int step = 1; step <= chosen::longest_arm * 4; ++step) {
            const Point aim = at.point + step * reach_ / 4 * per_height;
            if (!is_in_range(aim)) break;
            const Foot foot = posed(at.part).nearest_point(aim);
            const Foot on_wall = posed(1 - at.part).nearest_point(foot.point);
            if (on_wall.distance > reach_) {
                if (min(dot(foot.point - at.point, up), dot(foot.point - on_wall.point, up)) <
                    reach_ / 4)
                    return false;
                // A beam that rests aslant on a brick dips under its top only beyond it.
                const Point shadow = radius_at(at) * (per_height - up);
                return max_norm(shadow) <= crack_ || has_wall_at(at, shadow);
            }
            if (foot.distance > reach_ / 4) break;
        }
        return false;
    }

    /// How far around the crossing the wall must go on: `reach_`, or less for a thin rod.
    [[nodiscard]] double radius_at(const Crossing& at) const {
        const auto width_along = [&](const Point& way) {
            const auto end = [&](double side) {
                return posed(at.part).nearest_point(at.point + side * 4 * reach_ * way).point;
            };
            return dot(way, end(1) - end(-1));
        };
        const double width = max(width_along(at.line), width_along(cross(at.normal, at.line)));
        return clamp(chosen::passing_radius * width, crack_, reach_);
    }

    [[nodiscard]] bool has_wall_at(const Crossing& at, const Point& offset) const {
        const double depth = 2 * min(norm(offset), reach_);
        return posed(1 - at.part).first_hit({at.point + offset, {}, at.normal, -depth, depth}) <
               no_limit;
    }

    std::array<const Part*, 2> parts_;
    double reach_;
    double slack_;
    double crack_;  ///< surfaces that are so near coincide
    bool may_pass_;
};

}  // namespace

bool clash_in_thin_walls(const Part& first, const Part& second, double reach) {
    const auto is_extended = [](const Part& part) {
        return part.has_inside() || part.posed.bvh().shape == Shape::segment;
    };
    return (first.has_inside() || second.has_inside()) && is_extended(first) &&
           is_extended(second) && ThinWalls(first, second, min(reach, max_coordinate)).run();
}

bool is_deeper_than(const Part& first, const Part& second, double threshold, Insides insides) {
    const double finest = finest_depth(first.posed, second.posed);
    threshold = max(threshold, finest);
    // The boxes come before the solids, which most flush parts then never need.
    const double by_boxes = depth_of_boxes(first.posed, second.posed);
    if (by_boxes <= chosen::least_passage * threshold + finest / 2) {
        // Only copies of a flat sheet clash without overlapping.
        const Box3 a = first.posed.bounds();
        const Box3 b = second.posed.bounds();
        const Point shift = centre_of(a) - centre_of(b);
        return max_norm(shift) <= min(size_of(a), size_of(b)) / 4 &&
               clash_in_thin_walls(first, second, threshold);
    }
    if (!collide(first, second, {0, insides})) return false;
    const DepthQuery query{max(threshold / 100, finest), insides_for_depth(insides), threshold};
    return find_depth(first, second, query).lower > threshold ||
           clash_in_thin_walls(first, second, threshold);
}

}  // namespace gts_bbox
