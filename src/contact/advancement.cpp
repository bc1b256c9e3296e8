#include "contact/advancement.hpp"

#include <cassert>
#include <queue>

#include "bvh/extent.hpp"
#include "contact/primitive_pair.hpp"
#include "contact/tolerances.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

double rounding_allowance(double fixed_magnitude, const Bvh& moving, const Motion& motion) {
    const Pose start = motion.at(0);
    return derived::motion_error *
               (fixed_magnitude + 4 * (Posed(moving, &start).magnitude() - max_norm(start.shift)) +
                max_norm(start.shift) + max_norm(motion.velocity)) +
           derived::least_length;
}

/// How some points of the moving tree can approach a plane.
struct Approach {
    double speed;         ///< now
    double acceleration;  ///< ever
    double top_speed;     ///< ever

    /// How long a gap is sure to last.
    [[nodiscard]] double time_for(double gap) const {
        if (gap <= 0) return 0;
        if (top_speed <= 0) return no_limit;
        const double root = sqrt(square(speed) + 2 * acceleration * gap);
        const double by_parabola = speed > 0          ? 2 * gap / (speed + root)
                                   : acceleration > 0 ? (root - speed) / acceleration
                                                      : no_limit;
        return max(gap / top_speed, by_parabola);
    }
};

class Sweeper {
public:
    Sweeper(const Posed& fixed, const Bvh& moving, const Motion& motion, Advancement search)
        : fixed_(fixed),
          moving_(moving),
          motion_(motion),
          search_(search),
          fixed_pose_(fixed.pose() != nullptr ? *fixed.pose() : Pose::identity()),
          fixed_normals_(fixed_pose_.normalised().cofactors()),
          stretches_{fixed_pose_.stretch(), motion.at(0).stretch() + motion.drift},
          drift_(motion.drift * norm(max(abs(moving.bounds.low), abs(moving.bounds.high)))),
          clearance_(search.margin + rounding_allowance(fixed.magnitude(), moving, motion)) {}

    Contact run() {
        push({search_.earliest, 0, {no_place, no_place}, false});
        while (!pairs_.empty()) {
            spend(8);
            const Pair pair = pairs_.top();
            pairs_.pop();
            assert(pair.t >= now_ && pair.t <= search_.latest);
            if (pair.t != now_) pose_ = motion_.at(now_ = pair.t);
            if (!pair.are_slots) {
                step_subtrees(pair);
            } else if (const std::optional<Contact> contact = step_primitives(pair)) {
                return *contact;
            }
        }
        return {};
    }

private:
    struct Pair {
        double t;  ///< they are apart until then
        std::uint64_t number;
        std::array<std::uint32_t, 2> where;  ///< places or slots
        bool are_slots;

        /// The earliest comes first, and of those the newest.
        bool operator<(const Pair& other) const {
            return t != other.t ? t > other.t : number < other.number;
        }
    };

    void push(Pair pair) {
        pair.number = ++pushed_;
        if (pair.t <= search_.latest) pairs_.push(pair);
    }

    /// `toward` is the unit normal from the fixed side to the moving one. `reach(v)` is the
    /// greatest dot(v, r) of the points r from the moving origin, and `radius` their greatest
    /// distance from the axis.
    template <class Reach>
    [[nodiscard]] Approach approach(const Point& toward, Reach reach, double radius) const {
        const double straight = drift_ - dot(toward, motion_.velocity);
        if (motion_.angle == 0) return {straight, 0, straight};
        const Point lever = cross(motion_.spin, toward);
        return {straight + reach(lever), motion_.angle * norm(lever) * radius,
                straight + norm(lever) * radius};
    }

    [[nodiscard]] double distance_from_axis(const Point& r) const {
        return motion_.angle == 0 ? 0 : norm(cross(motion_.spin, r)) / motion_.angle;
    }
    [[nodiscard]] double top_speed(double radius) const {
        return norm(motion_.velocity) + motion_.angle * radius + drift_;
    }

    void step_subtrees(const Pair& pair) {
        const Extent a(fixed_.bvh(), pair.where[0]);
        const Extent b(moving_, pair.where[1]);
        const Point apart = pose_.move(b.centre) - fixed_pose_.move(a.centre);
        const Point arm = pose_.turn(b.centre);
        const double radius = distance_from_axis(arm) + stretches_[1] * norm(b.half_size);
        const Pose normals = pose_.normalised().cofactors();
        double safe = 0;
        for (const Point& direction :
             {fixed_normals_.turn(a.axes[2]), apart, normals.turn(b.axes[2]),
              fixed_normals_.turn(a.axes[1]), normals.turn(b.axes[1]),
              fixed_normals_.turn(a.axes[0]), normals.turn(b.axes[0]),
              cross(unit_vector(fixed_pose_.turn(a.axes[0])),
                    unit_vector(pose_.turn(b.axes[0])))}) {
            const Point toward = (dot(direction, apart) < 0 ? -1.0 : 1.0) * unit_vector(direction);
            const double gap = dot(toward, apart) - a.reach(fixed_pose_.turn_back(toward)) -
                               b.reach(-1.0 * pose_.turn_back(toward)) - clearance_;
            if (gap <= 0) continue;
            safe = max(
                safe, approach(
                          toward,
                          [&](const Point& v) { return dot(v, arm) + b.reach(pose_.turn_back(v)); },
                          radius)
                          .time_for(gap));
            if (pair.t + safe > search_.latest) return;
        }
        const std::array girths{stretches_[0] * a.girth(), stretches_[1] * b.girth()};
        const double t = pair.t + safe;
        // A long step is cheaper than opening either.
        if (t > pair.t && safe * top_speed(radius) > 0.5 * max(girths[0], girths[1]) &&
            safe > tuned::shortest_step)
            return push({t, 0, pair.where, false});
        const std::array children{fixed_.bvh().child_at(pair.where[0]),
                                  moving_.child_at(pair.where[1])};
        if (is_leaf(children[0]) && is_leaf(children[1])) {
            for (unsigned i = packet_width * packet_width; i-- > 0;) {
                const std::array slots{slot_of(packet_of(children[0]), i / packet_width),
                                       slot_of(packet_of(children[1]), i % packet_width)};
                if (!fixed_.bvh().is_padding(slots[0]) && !moving_.is_padding(slots[1]))
                    push({t, 0, slots, true});
            }
            return;
        }
        const std::size_t side =
            is_leaf(children[0]) || (!is_leaf(children[1]) && girths[1] > girths[0]) ? 1 : 0;
        const Node& node = (side == 0 ? fixed_.bvh() : moving_).nodes[children[side]];
        Pair below{t, 0, pair.where, false};
        for (unsigned lane = node.kind == NodeKind::repeated ? 1 : node.child_count();
             lane-- > 0;) {
            below.where[side] = children[side] * node_width + lane;
            push(below);
        }
    }

    std::optional<Contact> step_primitives(const Pair& pair) {
        const Primitive a = fixed_[pair.where[0]];
        const Primitive b = primitive_at(moving_, pair.where[1], &pose_);
        Triangle arms = moving_.triangle(pair.where[1]);
        double radius = 0;
        for (Point& arm : arms) radius = max(radius, distance_from_axis(arm = pose_.turn(arm)));
        const auto time_along = [&](const Point& toward) {
            const auto height = [&](const Point& p) { return dot(toward, p - a.corners[0]); };
            const Box3 box = bounds_of(a.corners);
            const double top =
                a.shape == Shape::box
                    ? height(centre_of(box)) + dot(abs(toward), 0.5 * (box.high - box.low))
                    : max(max(height(a.corners[1]), height(a.corners[2])), 0.0);
            double safe = no_limit;
            for (std::size_t i = 0; i < 3 && safe > 0; ++i)
                safe =
                    min(safe, approach(
                                  toward, [&](const Point& v) { return dot(v, arms[i]); }, radius)
                                  .time_for(height(b.corners[i]) - top - clearance_));
            return safe;
        };
        double safe = 0;
        const Point apart = centroid(b.corners) - centroid(a.corners);
        for (const Point& normal : {unit_normal(a.corners), unit_normal(b.corners)})
            safe = max(safe, time_along((dot(normal, apart) < 0 ? -1.0 : 1.0) * normal));
        if (pair.t + safe > search_.latest) return {};
        spend(16);
        const NearestPoints nearest = nearest_points(a, b);
        const double gap = sqrt(nearest.distance2) - clearance_;
        if (gap > 0) {
            const double speed = top_speed(radius);
            safe = max(max(safe, time_along(unit_vector(nearest.on_second - nearest.on_first))),
                       speed > 0 ? gap / speed : no_limit);
        }
        if (gap <= search_.tolerance / 2 && pair.t + safe <= search_.latest)
            return Contact{pair.t, fixed_.bvh().ids[pair.where[0]], moving_.ids[pair.where[1]],
                           nearest.on_first, nearest.on_second};
        push({max(pair.t + safe, std::nextafter(pair.t, 2.0)), 0, pair.where, true});
        return {};
    }

    const Posed& fixed_;
    const Bvh& moving_;
    const Motion& motion_;
    Advancement search_;
    Pose fixed_pose_;
    Pose fixed_normals_;
    std::array<double, 2> stretches_;
    double drift_;
    double clearance_;  ///< the margin, and what rounding may hide
    double now_ = -1;
    Pose pose_{};
    std::uint64_t pushed_ = 0;
    std::priority_queue<Pair> pairs_;
};

}  // namespace

double finest_advancement(const Posed& fixed, const Bvh& moving, const Motion& motion) {
    return 8 * rounding_allowance(fixed.magnitude(), moving, motion);
}

Contact advance(const Posed& fixed, const Bvh& moving, const Motion& motion, Advancement search) {
    return Sweeper(fixed, moving, motion, search).run();
}

}  // namespace gts_bbox
