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

/// Along the primitive, and across `line`.
Point heading_on(const Triangle& t, const Point& line) {
    const Point normal = unit_normal(t);
    return unit_vector(normal == Point{} ? longest_edge_of(t) : cross(line, normal));
}

/// How far a primitive goes on from one of its points.
double room_on(const Triangle& t, const Point& p, const Point& heading) {
    double room = dot(heading, ends_along(t, heading)[1] - p);
    const Point normal = unit_normal(t);
    for (std::size_t i = 0; i < 3; ++i) {
        const Point outward = cross(unit_vector(t[(i + 1) % 3] - t[i]), normal);
        if (const double rate = dot(outward, heading); rate > chosen::parallel_cosine_gap)
            room = min(room, dot(outward, t[i] - p) / rate);
    }
    return max(room, 0.0);
}

/// Each test looks at the shapes around one point, and so does not depend on their triangles.
class ThinWalls {
public:
    ThinWalls(const Part& first, const Part& second, double reach)
        : parts_{&first, &second},
          reach_(reach),
          crack_(max(min(max(crack_of(first.posed), crack_of(second.posed)),
                         chosen::widest_coincidence * reach),
                     4 * slack_between(first.posed, second.posed))),
          may_pass_(depth_of_boxes(first.posed, second.posed) > chosen::least_passage * reach) {}

    bool run() {
        bool is_found = false;
        visit_near_pairs(posed(0), posed(1), {crack_}, [&](Slot a, Slot b) {
            const std::array faces{posed(0)[a], posed(1)[b]};
            is_found = are_copies_at({faces[0].corners, faces[1].corners}) ||
                       (may_pass_ && intersects(faces[0], faces[1]) &&
                        do_pass_at({faces[0].corners, faces[1].corners}));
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
        Polygon common(faces[1].begin(), faces[1].end());
        for (std::size_t i = 0; i < 3 && !common.empty(); ++i) {
            const Point edge = faces[0][(i + 1) % 3] - faces[0][i];
            common = part_of(common, {faces[0][i], cross(unit_vector(edge), normal)}, 0);
        }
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

    /// Seen along the line on which the faces meet, the two surfaces make a cross with long arms.
    [[nodiscard]] bool do_pass_at(const Faces& faces) const {
        std::array normals{unit_normal(faces[0]), unit_normal(faces[1])};
        for (std::size_t i = 0; i < 2; ++i) {
            if (normals[i] != Point{}) continue;
            const Point along = unit_vector(longest_edge_of(faces[i]));
            const Point tilt = normals[1 - i] - dot(normals[1 - i], along) * along;
            normals[i] = norm2(tilt) > chosen::parallel_cosine_gap ? unit_vector(tilt)
                                                                   : any_perpendicular(along);
        }
        const Point line = unit_vector(cross(normals[0], normals[1]));
        if (line == Point{}) return false;
        const Point p = common_point(faces[0], faces[1]);
        for (const Goal goal : {Goal::height, Goal::distance}) {
            for (std::size_t arm = 0; arm < 4; ++arm) {
                const std::size_t part = arm % 2;
                const Plane wall{p, (arm < 2 ? 1.0 : -1.0) * normals[1 - part]};
                if (!climbs(part, faces[part], wall, line, goal)) return false;
            }
        }
        return do_overlap_along(p, line);
    }

    /// The first is soon reached or missed, so all arms are tried for it before the second.
    enum class Goal { height, distance };

    /// Follows a part from face to face, across `line`, for as long as it rises from the wall.
    [[nodiscard]] bool climbs(std::size_t part, Triangle face, const Plane& wall, const Point& line,
                              Goal goal) const {
        const auto is_beyond = [&](const Point& q) {
            return wall.height_of(q) > reach_ / 2 &&
                   (goal == Goal::height ||
                    !posed(1 - part).closest(q, Match::none(reach_)).is_found());
        };
        const double hop = 4 * crack_;
        Point at = wall.origin;
        for (Point heading = wall.normal;;) {
            const Point way = heading_on(face, line);
            heading = (dot(way, heading) < 0 ? -1.0 : 1.0) * way;
            const double rise = dot(heading, wall.normal);
            if (rise <= 0) return false;
            const double room = room_on(face, at, heading);
            if (is_beyond(at + room * heading)) return true;
            // The far end may be at another wall.
            for (double length = room * 0.75; length * rise > reach_ / 2; length *= 0.75) {
                if (is_beyond(at + length * heading)) return true;
            }
            const Point edge = at + room * heading;
            const Point aim = edge + hop * heading;
            face = posed(part).triangle(posed(part).closest(aim).slot);
            at = foot_on(posed(part).bvh().shape, face, aim).point;
            if (dot(at - edge, heading) < hop / 16 ||
                wall.height_of(at - edge + wall.origin) < -hop)
                return false;
        }
    }

    /// Ducts that meet end to end can make a cross too, but one without any depth.
    [[nodiscard]] bool do_overlap_along(const Point& p, const Point& line) const {
        const auto extent = [&](std::size_t part, double way) {
            const Point end = posed(part).nearest_point(p + 4 * reach_ * way * line).point;
            return max(way * dot(end - p, line), 0.0);
        };
        const std::array ahead{extent(0, 1), extent(1, 1)};
        const std::array behind{extent(0, -1), extent(1, -1)};
        const double overlap = min(ahead[0] + behind[1], behind[0] + ahead[1]);
        const double thinner = min(ahead[0] + behind[0], ahead[1] + behind[1]);
        return overlap > max(min(reach_, chosen::whole_width * thinner), crack_);
    }

    std::array<const Part*, 2> parts_;
    double reach_;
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
