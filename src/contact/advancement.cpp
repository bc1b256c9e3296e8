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

/// How far each subtree reaches in one direction, by its very vertices. Where many faces meet at
/// once, float bounds leave all their pairs a little too early, and this settles them by the lot.
class ExactReach {
public:
    ExactReach(const Bvh& bvh, const Point& direction) : bvh_(bvh), direction_(direction) {
        of_nodes_.reserve(bvh.nodes.size());
        for (const Node& node : bvh.nodes) {
            spend(node.child_count());
            double most = -no_limit;
            for (const Child child : std::span(node.children, node.child_count()))
                most = max(most, of(child));
            of_nodes_.push_back(most);
        }
    }

    /// As `extent.reach`, and best for a direction near its own.
    [[nodiscard]] double operator()(Place place, const Extent& extent, const Point& way) const {
        return of(bvh_.child_at(place)) - dot(direction_, extent.centre - bvh_.frame.centre) +
               extent.reach(way - direction_);
    }

private:
    [[nodiscard]] double of(Child child) const {
        if (!is_leaf(child)) return of_nodes_[child];
        double most = -no_limit;
        for (const Slot slot : bvh_.slots_under(child)) {
            for (const Point& p : bvh_.triangle(slot))
                most = max(most, dot(direction_, p - bvh_.frame.centre));
        }
        return most;
    }

    const Bvh& bvh_;
    Point direction_;
    std::vector<double> of_nodes_;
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
        std::size_t patience = 128 + (fixed_.bvh().size + moving_.size) / 512;
        for (std::size_t steps = 0; !pairs_.empty(); ++steps) {
            spend(8);
            if (steps == patience) {
                adopt_likely_normal();
                patience *= 4;
            }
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
        bool has_waited = false;

        /// The earliest comes first, and of those the newest.
        bool operator<(const Pair& other) const {
            return t != other.t ? t > other.t : number < other.number;
        }
    };

    /// From the fixed side to the moving one.
    struct CommonNormal {
        Point toward;
        std::array<ExactReach, 2> reaches;
    };

    /// That of the surfaces which are nearest around the earliest pair.
    void adopt_likely_normal() {
        const Pair& pair = pairs_.top();
        const Place place =
            pair.are_slots ? moving_.packet_places[pair.where[1] / packet_width] : pair.where[1];
        const Posed moved(moving_, &pose_);
        const auto [own, other] =
            nearest_by_turns(fixed_, moved, moved.move(Extent(moving_, place).centre));
        const NearestPoints nearest = nearest_points(fixed_[own], moved[other]);
        const Point toward = unit_vector(nearest.on_second - nearest.on_first);
        if (toward == Point{} || fixed_.bvh().shape == Shape::box) return;
        common_.emplace(CommonNormal{toward,
                                     {ExactReach(fixed_.bvh(), fixed_pose_.turn_back(toward)),
                                      ExactReach(moving_, -1.0 * pose_.turn_back(toward))}});
    }

    /// A pair that the common normal keeps apart waits as it is, once, since another may meet
    /// first.
    bool waits(Pair pair, double safe) {
        if (safe == 0 || std::exchange(pair.has_waited, true)) return false;
        pair.t += safe;
        push(pair);
        return true;
    }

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
        const auto time_along = [&](const Point& toward, double reaches) {
            const auto reach = [&](const Point& v) {
                return dot(v, arm) + b.reach(pose_.turn_back(v));
            };
            const double gap = dot(toward, apart) - reaches - clearance_;
            return gap <= 0 ? 0 : approach(toward, reach, radius).time_for(gap);
        };
        double safe = 0;
        if (common_) {
            const auto& [toward, reaches] = *common_;
            safe = time_along(toward,
                              reaches[0](pair.where[0], a, fixed_pose_.turn_back(toward)) +
                                  reaches[1](pair.where[1], b, -1.0 * pose_.turn_back(toward)));
        }
        if (waits(pair, safe)) return;
        for (const Point& direction :
             {fixed_normals_.turn(a.axes[2]), apart, normals.turn(b.axes[2]),
              fixed_normals_.turn(a.axes[1]), normals.turn(b.axes[1]),
              fixed_normals_.turn(a.axes[0]), normals.turn(b.axes[0]),
              cross(unit_vector(fixed_pose_.turn(a.axes[0])),
                    unit_vector(pose_.turn(b.axes[0])))}) {
            const Point toward = (dot(direction, apart) < 0 ? -1.0 : 1.0) * unit_vector(direction);
            safe = max(safe, time_along(toward, a.reach(fixed_pose_.turn_back(toward)) +
                                                    b.reach(-1.0 * pose_.turn_back(toward))));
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
        double safe = common_ ? time_along(common_->toward) : 0;
        if (waits(pair, safe)) return {};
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
    std::optional<CommonNormal> common_;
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
