#include "solid/nesting/nesting.hpp"

#include "bvh/build/refittable.hpp"
#include "geometry/intersect.hpp"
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
    using Pair = std::array<std::uint32_t, 2>;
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
        return grown(box(body), -allowance_for(box(body), patches_.precision()));
    }
    [[nodiscard]] std::size_t side_of(std::uint32_t body) const {
        return bodies_[body]->given > 0 ? 0 : 1;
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
            // One that is proven to lie within the other is a cavity, however thin its walls.
            if (back < found) return;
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

    /// Keeps those whose box, as `box_of` gives it, overlaps that of an opposite one.
    void keep_overlapping(std::vector<std::uint32_t>& bodies,
                          FunctionRef<Box3(std::uint32_t)> box_of) const {
        std::array<std::vector<BoxRanks::Item>, 2> items;
        for (const std::uint32_t body : bodies)
            items[side_of(body)].push_back({box_of(body), body});
        bodies.clear();
        for (const std::size_t side : {0, 1}) {
            const BoxRanks opposites(items[1 - side]);
            for (const auto& [own, body] : items[side]) {
                if (opposites.is_any_overlapping(own)) bodies.push_back(body);
            }
        }
    }

    /// The closed roots that may meet an opposite one. In a model that is turned as a whole, boxes
    /// along the axes of its largest face tell far more than the others.
    std::vector<std::uint32_t> roots_near_opposites() {
        std::vector<std::uint32_t> roots;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            if (is_clear_root(body) && !bodies_[body]->layer.is_open()) roots.push_back(body);
        }
        keep_overlapping(roots, [&](std::uint32_t body) { return box(body); });
        if (roots.empty()) return roots;
        const Triangle face =
            std::ranges::max(interior(roots.back()).triangles(), {},
                             [](const Triangle& t) { return max_norm(vector_area(t)); });
        const Point along = unit_vector(face[1] - face[0]);
        const Pose axes{{along, cross(unit_normal(face), along), unit_normal(face)}, {}};
        keep_overlapping(roots, [&](std::uint32_t body) {
            Box3 turned = Box3::empty();
            for (const Triangle& t : interior(body).triangles())
                turned.widen(bounds_of(axes.move(t)));
            return grown(turned,
                         derived::reach_error * magnitude(box(body)) + derived::least_length);
        });
        return roots;
    }

    /// Pairs of an outward and an inward root, both closed, whose faces meet.
    std::vector<Pair> touching_roots() {
        std::array<std::vector<Triangle>, 2> triangles;
        std::array<std::vector<std::uint32_t>, 2> owners;
        for (const std::uint32_t body : roots_near_opposites()) {
            const std::size_t side = side_of(body);
            const std::span<const Triangle> own = interior(body).triangles();
            triangles[side].insert(triangles[side].end(), own.begin(), own.end());
            owners[side].resize(triangles[side].size(), body);
        }
        const std::array trees{RefittableBvh::over(triangles[0]),
                               RefittableBvh::over(triangles[1])};
        std::vector<Pair> pairs;
        // With a limit, the search goes by the planes of the faces as well as by their boxes.
        kernels().visit_pairs(
            {trees[0], trees[1], OverlapTest::exact, nullptr, derived::least_length},
            [&](Slot a, Slot b) {
                const Pair pair{owners[0][trees[0].ids[a]], owners[1][trees[1].ids[b]]};
                if ((pairs.empty() || pairs.back() != pair) &&
                    intersects(trees[0].triangle(a), trees[1].triangle(b)))
                    pairs.push_back(pair);
                return derived::least_length;
            });
        return pairs;
    }

    /// Roots of opposite orientation whose interiors meet, each pair both ways round, and in order.
    /// Neither holds the other, so if they are closed their faces meet.
    std::vector<Pair> overlapping_roots() {
        std::vector<Pair> candidates = touching_roots();
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            if (!is_clear_root(body) || !bodies_[body]->layer.is_open()) continue;
            boxes_.visit_overlapping(box(body), [&](std::uint32_t other) {
                if (is_clear_root(other) && are_opposite(body, other))
                    candidates.push_back(bodies_[body]->given > 0 ? Pair{body, other}
                                                                  : Pair{other, body});
            });
        }
        sort_in_steps(candidates);
        candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
        std::vector<Pair> pairs;
        for (const auto [a, b] : candidates) {
            if (!intersection(box(a), box(b)).has_interior()) continue;
            if (do_interiors_meet(interior(a), interior(b))) pairs.push_back({a, b});
            if (do_interiors_meet(interior(b), interior(a))) pairs.push_back({b, a});
        }
        sort_in_steps(pairs);
        return pairs;
    }

    /// A cavity may lie in no one body, but in the union of several. Some of those must reach
    /// beyond all cavities, or else either side could be the solid. Returns whether it found one.
    bool sink_covered_roots() {
        const std::vector<Pair> overlaps = overlapping_roots();
        enum class Cover : std::uint8_t { none, by_roots, with_children };
        std::vector<Cover> covers(bodies_.size());
        for_each_equal_run(
            overlaps, [](const Pair& pair) { return pair[0]; },
            [&](std::span<const Pair> same) {
                const std::uint32_t body = same[0][0];
                findings_.assume(Assumption::overlapping_opposites);
                if (is_covered(body, true))
                    covers[body] = is_covered(body, false) ? Cover::by_roots : Cover::with_children;
            });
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
