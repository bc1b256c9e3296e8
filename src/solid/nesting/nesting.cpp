#include "solid/nesting/nesting.hpp"

#include "solid/nesting/box_ranks.hpp"
#include "solid/nesting/containment.hpp"

namespace gts_bbox {
namespace {

/// Bodies go by their rank in volume, so a parent comes after its children.
class Forest {
public:
    Forest(const Patches& patches, const Rims& rims, std::vector<Body*> bodies, Findings& findings)
        : patches_(patches),
          rims_(rims),
          findings_(findings),
          bodies_(std::move(bodies)),
          interiors_(bodies_.size()),
          parents_(bodies_.size(), none),
          is_judged_(bodies_.size()),
          boxes_(boxes_of([](std::uint32_t) { return true; })) {
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) find_parent(body);
        set_levels();
        if (sink_covered_roots()) set_levels();
        look_for_crowding();
    }

private:
    static constexpr std::uint32_t none = BoxRanks::none;

    template <class Condition>
    [[nodiscard]] BoxRanks boxes_of(Condition is_wanted) const {
        std::vector<BoxRanks::Item> items;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            if (is_wanted(body)) items.push_back({box(body), body});
        }
        return BoxRanks(std::move(items));
    }

    [[nodiscard]] const Box3& box(std::uint32_t body) const { return bodies_[body]->layer.box; }
    [[nodiscard]] Box3 box_less_rounding(std::uint32_t body) const {
        return grown(box(body), -allowance_for(box(body)));
    }
    [[nodiscard]] bool are_opposite(std::uint32_t a, std::uint32_t b) const {
        return bodies_[a]->given != bodies_[b]->given;
    }

    const Interior& interior(std::uint32_t body) {
        if (!interiors_[body]) interiors_[body].emplace(patches_, *bodies_[body], rims_);
        return *interiors_[body];
    }

    /// The smallest body that holds it.
    void find_parent(std::uint32_t body) {
        const Box3 inner = box_less_rounding(body);
        for (std::uint32_t other = body; (other = boxes_.next_around(inner, other)) != none;) {
            const Containment found = containment(interior(body), interior(other));
            if (found == Containment::none) continue;
            parents_[body] = other;
            is_judged_[body] = found == Containment::judged;
            if (!are_opposite(body, other) || !encloses(box(body), box_less_rounding(other)))
                return;
            const Containment back = containment(interior(other), interior(body));
            if (back == Containment::none) return;
            if (std::min(found, back) == Containment::judged)
                findings_.assume(Assumption::unclear_nesting);
            bodies_[body]->is_dropped = true;
            bodies_[other]->vote = Shell::Vote::unclear;
            return;
        }
    }

    void set_levels() {
        for (std::uint32_t body = bodies_.size(); body-- > 0;) {
            std::uint32_t& parent = parents_[body];
            if (parent != none && bodies_[parent]->is_dropped) parent = parents_[parent];
            if (parent == none || bodies_[body]->is_dropped) continue;
            const Shell::Vote vote = std::min(bodies_[body]->vote, bodies_[parent]->vote);
            const bool is_deeper = vote == Shell::Vote::unclear || are_opposite(body, parent);
            bodies_[body]->layer.level = bodies_[parent]->layer.level + (is_deeper ? 1 : 0);
            if (vote != Shell::Vote::unanimous) findings_.assume(Assumption::unclear_nesting);
            if (is_deeper && is_judged_[body]) findings_.assume(Assumption::overlapping_opposites);
        }
    }

    [[nodiscard]] bool is_clear_root(std::uint32_t body) const {
        return parents_[body] == none && bodies_[body]->vote != Shell::Vote::unclear;
    }

    /// Whether the bodies that face the other way cover it.
    bool is_covered(std::uint32_t body, bool do_children_count) {
        return seems_covered(
            interior(body), [&](const Box3& near, FunctionRef<void(const Interior&)> visit) {
                boxes_.visit_overlapping(near, [&](std::uint32_t other) {
                    if (are_opposite(body, other) &&
                        (parents_[other] == none || (do_children_count && parents_[other] == body)))
                        visit(interior(other));
                });
            });
    }

    /// A cavity may lie in no one body, but in the union of several. Some of those must reach
    /// beyond all cavities, or else either side could be the solid. Returns whether it found one.
    bool sink_covered_roots() {
        const std::array roots{boxes_of([&](std::uint32_t body) {
                                   return is_clear_root(body) && bodies_[body]->given > 0;
                               }),
                               boxes_of([&](std::uint32_t body) {
                                   return is_clear_root(body) && bodies_[body]->given < 0;
                               })};
        enum class Cover : std::uint8_t { none, by_roots, with_children };
        std::vector<Cover> covers(bodies_.size());
        std::vector<std::array<std::uint32_t, 2>> overlaps;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            if (!is_clear_root(body)) continue;
            const std::size_t before = overlaps.size();
            roots[bodies_[body]->given > 0 ? 1 : 0].visit_overlapping(
                box(body), [&](std::uint32_t other) {
                    if (intersection(box(body), box(other)).has_interior() &&
                        do_interiors_meet(interior(body), interior(other)))
                        overlaps.push_back({body, other});
                });
            if (overlaps.size() == before) continue;
            findings_.assume(Assumption::overlapping_opposites);
            if (is_covered(body, true))
                covers[body] = is_covered(body, false) ? Cover::by_roots : Cover::with_children;
        }
        bool is_any_sunk = false;
        for (const auto [body, other] : overlaps) {
            if (covers[body] == Cover::none || covers[other] != Cover::none) continue;
            bodies_[body]->layer.level = 1;
            is_any_sunk = true;
        }
        // Children that a cavity needs for its cover are no islands in it.
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            const std::uint32_t parent = parents_[body];
            if (parent == none || covers[parent] != Cover::with_children ||
                bodies_[parent]->layer.level == 0 || !are_opposite(body, parent) ||
                bodies_[body]->is_dropped) {
                continue;
            }
            parents_[body] = none;
            bodies_[body]->layer.level = 0;
        }
        return is_any_sunk;
    }

    /// A cavity that reaches into a second solid empties that too, but it may be meant for one
    /// only.
    void look_for_crowding() {
        std::uint32_t deepest = 0;
        for (const Body* body : bodies_) deepest = std::max(deepest, body->layer.level);
        const Groups<BoxRanks::Item> levels(deepest + 1, [&](auto add) {
            for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
                if (!bodies_[body]->is_dropped) add(bodies_[body]->layer.level, {box(body), body});
            }
        });
        for (std::uint32_t level = 1; level <= deepest; ++level) {
            if (levels[level - 1].size() < 2) continue;
            const BoxRanks above({levels[level - 1].begin(), levels[level - 1].end()});
            for (const BoxRanks::Item& item : levels[level]) {
                const std::uint32_t parent = parents_[item.rank];
                if (findings_.assumption >= Assumption::crowded_cavity) return;
                if (parent == none || bodies_[parent]->layer.level == level) continue;
                above.visit_overlapping(item.box, [&](std::uint32_t other) {
                    if (other != parent && intersection(item.box, box(other)).has_interior() &&
                        do_interiors_meet(interior(item.rank), interior(other)))
                        findings_.assume(Assumption::crowded_cavity);
                });
            }
        }
    }

    const Patches& patches_;
    const Rims& rims_;
    Findings& findings_;
    std::vector<Body*> bodies_;
    std::vector<std::optional<Interior>> interiors_;
    std::vector<std::uint32_t> parents_;
    std::vector<bool> is_judged_;  ///< that it lies within its parent
    BoxRanks boxes_;
};

}  // namespace

void nest(const Patches& patches, Bodies& bodies, Findings& findings) {
    std::vector<Body*> oriented;
    for (Body& body : bodies.all) {
        if (body.given != 0) oriented.push_back(&body);
    }
    const auto is_like_the_first = [&](const Body* body) {
        return body->vote == Shell::Vote::unanimous && body->given == oriented[0]->given;
    };
    if (oriented.size() < 2 || std::ranges::all_of(oriented, is_like_the_first)) return;
    sort_in_steps(oriented, [](const Body* a, const Body* b) {
        if (a->volume != b->volume) return a->volume < b->volume;
        const auto key = [](const Body* body) {
            return std::tuple(size_of(body->layer.box), body->layer.box.low, body->layer.box.high,
                              body->given, body);
        };
        return key(a) < key(b);
    });
    const Forest forest(patches, bodies.rims, std::move(oriented), findings);
}

}  // namespace gts_bbox
