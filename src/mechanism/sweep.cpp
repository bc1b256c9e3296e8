// The first contact along a straight line in joint space. Each link is followed against the scene,
// and as each other link sees it, through ever shorter spans of time.
//
// A span is free if, at its middle, the link is farther off than it can move (Schwarzer, Saha and
// Latombe, "Exact Collision Checking of Robot Paths", 2004). That bound shrinks only as fast as the
// span does. So a short span is swept as one rigid motion instead, with a margin for how far the
// true path strays from that, which shrinks with the square.
#include <map>

#include "contact/scales.hpp"
#include "mechanism/queries.hpp"
#include "mechanism/tolerances.hpp"

namespace gts_bbox {
namespace {

/// Bounds for all points of a link along the whole path, with the path as the unit of time.
struct Pace {
    double speed = 0;
    double acceleration = 0;
};

class JointSweep {
public:
    JointSweep(const Mechanism& mechanism, std::array<Configuration, 2> ends,
               const SweepSearch& search)
        : mechanism_(mechanism), ends_(ends), search_(search) {
        double reach = 0;
        for (const double t : {0.0, 1.0}) {
            for (const Pose& pose : poses_at(t)) reach = max(reach, max_norm(pose.shift));
        }
        std::size_t depth = 0;
        for (const LinkId id : mechanism.bodies()) {
            const Link& link = mechanism[id];
            depth = std::max(depth, link.depth);
            reach = max(reach, max_norm(link.centre) + link.radius + pace_of(id, no_link).speed);
        }
        rounding_ = derived::link_error * static_cast<double>(depth + 1) * reach;
        if (search.tolerance > 0) require_room_for(search.tolerance, finest());
    }

    LinkContact run(const Scene* scene) {
        const std::span<const LinkId> bodies = mechanism_.bodies();
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            if (scene != nullptr) search(*scene, passage_of(bodies[i], no_link), 0, 1);
            for (const LinkId other : bodies.subspan(i + 1)) {
                if (mechanism_.is_left_out({bodies[i], other})) continue;
                // The tip of a long link is fast, while a short one is slow as that sees it.
                const std::array both{passage_of(other, bodies[i]), passage_of(bodies[i], other)};
                const Passage& slower = both[both[1].pace.speed < both[0].pace.speed ? 1 : 0];
                search(Part::borrowing(*mechanism_[slower.seen_from].model), slower, 0, 1);
            }
        }
        return best_;
    }

private:
    /// One link, in the coordinates of another or of the world.
    struct Passage {
        LinkId link;
        LinkId seen_from;
        Pace pace;
        double tolerance;
    };

    [[nodiscard]] double finest() const { return 16 * rounding_ + derived::least_length; }

    const std::vector<Pose>& poses_at(double t) {
        if (const auto known = poses_.find(t); known != poses_.end()) return known->second;
        std::vector<double> q(ends_[0].size());
        for (std::size_t i = 0; i < q.size(); ++i) q[i] = ends_[0][i] + t * change_of(i);
        return poses_[t] = mechanism_.poses(q);
    }

    [[nodiscard]] double change_of(std::size_t coordinate) const {
        return ends_[1][coordinate] - ends_[0][coordinate];
    }

    /// The links whose joints lie between the two, from `link` on.
    [[nodiscard]] std::vector<LinkId> chain_between(LinkId link, LinkId other) const {
        const auto rank = [&](LinkId id) { return id == no_link ? 0 : mechanism_[id].depth + 1; };
        std::vector<LinkId> up;
        std::vector<LinkId> down;
        while (link != other) {
            const bool is_deeper = rank(link) >= rank(other);
            LinkId& deeper = is_deeper ? link : other;
            (is_deeper ? up : down).push_back(deeper);
            deeper = mechanism_[deeper].parent;
        }
        up.insert(up.end(), down.rbegin(), down.rend());
        spend(up.size());
        return up;
    }

    // A joint adds its rate times the link's distance from its axis. That is at most the length of
    // the chain, and at most the distance halfway plus what the joints before it can add. The
    // second derivative by two joints is at most the distance from the one nearer the link.
    Pace pace_of(LinkId id, LinkId seen_from) {
        const std::vector<Pose>& halfway = poses_at(0.5);
        const Link& link = mechanism_[id];
        const Point centre = halfway[id].move(link.centre);
        const std::array<Point, 8> corners = corners_of(link.model->bvh().bounds);
        Point pivot = centre;
        double length = link.radius;
        Pace pace;
        for (const LinkId each : chain_between(id, seen_from)) {
            const Link& joint = mechanism_[each];
            if (joint.joint == Joint::fixed) continue;
            const double rate = abs(change_of(joint.coordinate));
            if (joint.joint == Joint::prismatic) {
                length += rate / 2;
                pace.speed += rate;
                continue;
            }
            const Pose& frame = halfway[each];
            const Point axis = unit_vector(frame.turn(joint.axis));
            const auto off_axis = [&](const Point& p) {
                return norm(cross(axis, p - frame.shift));
            };
            double arm = 0;
            for (const Point& corner : corners) arm = max(arm, off_axis(halfway[id].move(corner)));
            arm = min(min(arm, off_axis(centre) + link.radius) + pace.speed / 2,
                      off_axis(pivot) + length);
            length += norm(std::exchange(pivot, frame.shift) - frame.shift);
            pace.acceleration += rate * (2 * pace.speed + rate * arm);
            pace.speed += rate * arm;
        }
        const double growth = square(square(mechanism_.distortion()));
        return {growth * pace.speed, growth * pace.acceleration};
    }

    Passage passage_of(LinkId link, LinkId seen_from) {
        const auto tree = [&](LinkId id) { return Posed(mechanism_[id].model->bvh()); };
        const double tolerance =
            search_.tolerance > 0
                ? search_.tolerance
                : default_tolerance(chosen::sweep_tolerance, tree(link),
                                    tree(seen_from == no_link ? link : seen_from), finest());
        return {link, seen_from, pace_of(link, seen_from), tolerance};
    }

    Pose pose_at(const Passage& passage, double t) {
        const std::vector<Pose>& poses = poses_at(t);
        if (passage.seen_from == no_link) return poses[passage.link];
        return Inverse(poses[passage.seen_from]).pose.after(poses[passage.link]);
    }

    [[nodiscard]] double margin_for(const Passage& passage) const {
        return search_.margin * (passage.seen_from == no_link ? 1 : mechanism_.distortion()) +
               rounding_;
    }

    template <class Fixed>
    void search(const Fixed& fixed, const Passage& passage, double from, double to) {
        // A later span cannot come first, but the one that begins at a contact may tie with it.
        if (from > best_.value) return;
        const Model& model = *mechanism_[passage.link].model;
        const double span = to - from;
        const double middle = from + span / 2;
        const Pose pose = pose_at(passage, middle);
        double chord2 = 0;
        for (const Pose& end : {pose_at(passage, from), pose_at(passage, to)}) {
            for (const Point& p : corners_of(model.bvh().bounds))
                chord2 = max(chord2, norm2(end.move(p) - pose.move(p)));
        }
        const double reach =
            min(passage.pace.speed * span / 2,
                sqrt(chord2) + passage.pace.acceleration * square(span / 2) / 8 + 2 * rounding_);
        if (span >= tuned::shortest_sampled_span &&
            !collide(fixed, Part::borrowing(model, &pose),
                     {margin_for(passage) + reach, search_.insides}))
            return;
        if ((span <= tuned::shortest_sampled_span || reach <= passage.tolerance) &&
            is_settled(fixed, passage, from, to))
            return;
        search(fixed, passage, from, middle);
        search(fixed, passage, middle, to);
    }

    /// Whether one rigid motion shows the span to be free, or finds its contact.
    template <class Fixed>
    bool is_settled(const Fixed& fixed, const Passage& passage, double from, double to) {
        const Model& model = *mechanism_[passage.link].model;
        const std::optional<Motion> motion =
            Motion::between(pose_at(passage, from), pose_at(passage, to));
        if (!motion) return false;
        // Both paths stay near the straight lines between the same ends.
        const double stray =
            passage.pace.acceleration * square(to - from) / 8 + motion->bulge(model.bvh().bounds);
        Contact found = sweep(fixed, model, *motion,
                              {.margin = margin_for(passage) + stray,
                               .tolerance = max(stray, passage.tolerance / 4),
                               .insides = search_.insides,
                               .may_coarsen = true});
        if (!found.is_found()) return true;
        if (stray > passage.tolerance / 4 && to - from > derived::shortest_span) return false;
        found.value = from + found.value * (to - from);
        if (passage.seen_from == no_link) {
            best_.keep_if_first({found.swapped(), passage.link});
            return true;
        }
        const Pose& frame = poses_at(found.value)[passage.seen_from];
        found.point = frame.move(found.point);
        found.other_point = frame.move(found.other_point);
        const auto [low, high] = std::minmax(passage.link, passage.seen_from);
        best_.keep_if_first({low == passage.link ? found.swapped() : found, low, high});
        return true;
    }

    const Mechanism& mechanism_;
    std::array<Configuration, 2> ends_;
    const SweepSearch& search_;
    double rounding_ = 0;  ///< of a vertex's place
    std::map<double, std::vector<Pose>> poses_;
    LinkContact best_;
};

}  // namespace

LinkContact sweep(const Mechanism& mechanism, std::array<Configuration, 2> ends, const Scene* scene,
                  const SweepSearch& search) {
    return JointSweep(mechanism, ends, search).run(scene);
}

}  // namespace gts_bbox
