#include "mechanism/queries.hpp"

#include "contact/tolerances.hpp"

namespace gts_bbox {
namespace {

/// A mechanism in one configuration.
class Stance {
public:
    Stance(const Mechanism& mechanism, Configuration q)
        : mechanism_(mechanism), poses_(mechanism.poses(q)) {}

    [[nodiscard]] Part part(LinkId link) const {
        return Part::borrowing(*mechanism_[link].model, &poses_[link]);
    }

    /// Calls `visit(pair, gap)` on each pair that counts and whose balls are within `limit`, until
    /// that returns true.
    template <class Visit>
    [[nodiscard]] bool any_pair_within(double limit, Visit visit) const {
        const std::span<const LinkId> bodies = mechanism_.bodies();
        std::vector<std::pair<Point, double>> balls;
        balls.reserve(bodies.size());
        for (const LinkId id : bodies) {
            const Link& link = mechanism_[id];
            const double rounding =
                4 * derived::move_error * (max_norm(poses_[id].shift) + 3 * max_norm(link.centre));
            balls.emplace_back(poses_[id].move(link.centre),
                               mechanism_.distortion() * link.radius + rounding);
        }
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            spend(bodies.size() / 16);
            for (std::size_t j = i + 1; j < bodies.size(); ++j) {
                const double gap = norm(balls[i].first - balls[j].first) / derived::reach_growth -
                                   balls[i].second - balls[j].second;
                const Mechanism::Pair pair{bodies[i], bodies[j]};
                if (gap <= limit && !mechanism_.is_left_out(pair) && visit(pair, gap)) return true;
            }
        }
        return false;
    }

private:
    const Mechanism& mechanism_;
    std::vector<Pose> poses_;
};

}  // namespace

bool collide(const Mechanism& mechanism, Configuration q, const Scene* scene,
             CollisionSearch search) {
    const Stance stance(mechanism, q);
    const auto hits_scene = [&](LinkId link) { return collide(*scene, stance.part(link), search); };
    return (scene != nullptr && std::ranges::any_of(mechanism.bodies(), hits_scene)) ||
           stance.any_pair_within(search.margin, [&](const Mechanism::Pair& pair, double) {
               return collide(stance.part(pair[0]), stance.part(pair[1]), search);
           });
}

LinkContact clearance(const Mechanism& mechanism, Configuration q, const Scene* scene,
                      ClearanceSearch search) {
    const Stance stance(mechanism, q);
    std::vector<std::pair<double, Mechanism::Pair>> pairs;
    std::ignore =
        stance.any_pair_within(search.max_distance, [&](const Mechanism::Pair& pair, double gap) {
            pairs.emplace_back(gap, pair);
            return false;
        });
    sort_in_steps(pairs);
    LinkContact best;
    const auto keep = [&](const LinkContact& found) {
        best.keep_if_first(found);
        search.max_distance = min(search.max_distance, best.value);
    };
    for (const auto& [gap, pair] : pairs) {
        if (gap > search.max_distance) break;
        keep({clearance(stance.part(pair[0]), stance.part(pair[1]), search), pair[0], pair[1]});
    }
    for (const LinkId link : scene != nullptr ? mechanism.bodies() : std::span<const LinkId>())
        keep({clearance(*scene, stance.part(link), search).swapped(), link});
    return best;
}

}  // namespace gts_bbox
