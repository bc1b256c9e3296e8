#include "curves/intersection.hpp"

#include "contact/pairs.hpp"
#include "geometry/intersect.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// The side of a plane that a point is on, once the point is shifted `way` times the vanishing
/// shift. It is 0 only if the triangle has no area.
int shifted_side(const Triangle& plane, const Point& p, int way) {
    int side = orientation(plane, p);
    for (std::size_t axis = 0; axis < 3 && side == 0; ++axis)
        side = way * orientation_along(axis, plane[0], plane[1], plane[2]);
    return side;
}

/// Which way `edge`, so shifted, passes another edge that it is not parallel to.
int shifted_turn(const Segment& edge, const Segment& other, int way) {
    if (const int side = orientation(edge[0], edge[1], other[0], other[1]); side != 0) return side;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const int change = exact_cross({other[0], other[1]}, {edge[0], edge[1]}, axis).sign();
        if (change != 0) return -way * change;
    }
    return 0;
}

struct Wall {
    Triangle corners;
    Slot slot;
    Role role;
};

/// A tag holds the slot of the face that is passed through, then its mesh, then whether the edge's
/// own face is a fin.
constexpr unsigned tag_bits = 2;

/// Notes where the edges of `own` pass through `other`, as the start or the finish of their
/// segment.
void add_passings(const Wall& own, const Wall& other, std::uint32_t mesh, CurveSegment& segment,
                  unsigned& found) {
    const int way = mesh == 0 ? -1 : 1;
    const Triangle& t = own.corners;
    const Triangle& plane = other.corners;
    const std::array sides{shifted_side(plane, t[0], way), shifted_side(plane, t[1], way),
                           shifted_side(plane, t[2], way)};
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t j = (i + 1) % 3;
        if (sides[i] == sides[j]) continue;
        const Segment edge{t[i], t[j]};
        const auto turn = [&](std::size_t k) {
            return shifted_turn(edge, {plane[k], plane[(k + 1) % 3]}, way);
        };
        if (std::abs(turn(0) + turn(1) + turn(2)) != 3) continue;
        const int facing = sign(own.role.facing);
        const std::size_t end = sides[j] * facing * sign(other.role.facing) * way < 0 ? 1 : 0;
        const bool is_rising = edge[0] < edge[1];
        segment.ends[end] = {is_rising ? edge : Segment{edge[1], edge[0]}, t[(i + 2) % 3],
                             is_rising ? facing : -facing,
                             std::uint64_t{other.slot} << tag_bits | mesh << 1 | own.role.is_fin};
        found |= 1U << end;
    }
}

}  // namespace

Curves intersection(const Solid& first, const Solid& second, const Pose* pose,
                    const Execution& execution) {
    const auto wall = [&](std::uint32_t mesh, Slot slot) {
        const Solid& solid = mesh == 0 ? first : second;
        const Triangle t = solid.walls().triangle(slot);
        return Wall{mesh == 0 || pose == nullptr ? t : pose->move(t), slot, solid.role(slot)};
    };
    std::vector<CurveSegment> segments;
    for (const auto& lot :
         meeting_slots({first.walls(), second.walls(), OverlapTest::exact, pose}, execution)) {
        for (const auto [a, b] : lot) {
            spend(4);
            const std::array walls{wall(0, a), wall(1, b)};
            CurveSegment segment{{},
                                 std::uint64_t{first.walls().ids[a]} << 32 | second.walls().ids[b],
                                 first.face_at(a),
                                 second.face_at(b)};
            unsigned found = 0;
            add_passings(walls[0], walls[1], 0, segment, found);
            add_passings(walls[1], walls[0], 1, segment, found);
            if (found == 3)
                segments.insert(segments.end(),
                                std::abs(std::int64_t{walls[0].role.facing} * walls[1].role.facing),
                                segment);
        }
    }
    sort_in_steps(segments,
                  [](const CurveSegment& a, const CurveSegment& b) { return a.rank < b.rank; });
    Curves curves;
    join_segments(
        segments,
        [&](const Passing& passing) {
            const auto& [from, to] = passing.edge;
            const Triangle plane =
                wall(1 - (passing.tag >> 1 & 1), passing.tag >> tag_bits).corners;
            // A corner of either is given as it is, so that the segments of no length around it
            // vanish.
            for (const Point& end : passing.edge) {
                if (orientation(plane, end) == 0) return end;
            }
            for (const Point& corner : plane) {
                if (is_degenerate({from, to, corner})) return corner;
            }
            const auto& [a, b, c] = plane;
            return from + quotient(TripleProduct({from, a}, {a, b}, {a, c}),
                                   TripleProduct({from, to}, {a, b}, {a, c})) *
                              (to - from);
        },
        curves);
    return curves;
}

}  // namespace gts_bbox
