#include "solid/surface/contacts.hpp"

#include "bvh/build/refittable.hpp"
#include "bvh/connectivity.hpp"
#include "geometry/intersect.hpp"
#include "geometry/nearest_points.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

/// Some of the walls, in a tree of their own unless they are all.
class Subset {
public:
    Subset(const Bvh& walls, std::span<const Slot> slots) : walls_(walls) {
        if (slots.size() == walls.size) return;
        std::vector<Triangle> triangles;
        triangles.reserve(slots.size());
        for (const Slot slot : slots) triangles.push_back(walls.triangle(slot));
        own_ = RefittableBvh::over(triangles);
        slots_.assign(slots.begin(), slots.end());
    }

    [[nodiscard]] const Bvh& tree() const { return own_ ? *own_ : walls_; }
    [[nodiscard]] Slot wall_at(Slot slot) const { return own_ ? slots_[own_->ids[slot]] : slot; }

private:
    const Bvh& walls_;
    std::optional<Bvh> own_;
    std::vector<Slot> slots_;
};

/// Whether their shadows along `axis` have more in common than their edges.
bool do_shadows_overlap(std::size_t axis, const Triangle& a, const Triangle& b) {
    const auto has_parting_edge = [&](const Triangle& own, const Triangle& other) {
        const int turn = orientation_along(axis, own[0], own[1], own[2]);
        for (std::size_t i = 0; i < 3; ++i) {
            const Point& from = own[i];
            const Point& to = own[(i + 1) % 3];
            if (std::ranges::none_of(other, [&](const Point& p) {
                    return p != from && p != to && orientation_along(axis, from, to, p) == turn;
                }))
                return true;
        }
        return false;
    };
    return !has_parting_edge(a, b) && !has_parting_edge(b, a);
}

/// Whether `other` is that far beyond the triangle along its normal, or across one of its edges.
bool are_plainly_apart(const Triangle& t, const Point& normal, const Triangle& other, double gap) {
    const auto is_beyond = [&](const Point& way) {
        const auto on = [&](const Point& p) { return dot(way, p - t[0]); };
        const auto [low, high] = std::minmax({0.0, on(t[1]), on(t[2])});
        const auto [least, most] = std::minmax({on(other[0]), on(other[1]), on(other[2])});
        return max(least - high, low - most) > 2 * gap * max_norm(way);
    };
    return is_beyond(normal) || is_beyond(cross(normal, t[1] - t[0])) ||
           is_beyond(cross(normal, t[2] - t[1])) || is_beyond(cross(normal, t[0] - t[2]));
}

class ContactSearch {
public:
    ContactSearch(const Bvh& walls, std::span<const Face> faces, const EdgeTable& edges,
                  const Precision& precision)
        : walls_(walls), faces_(faces), cracks_(faces.size()), normals_(faces.size()) {
        std::vector<double> sizes;
        for (const Slot slot : walls.slots()) {
            spend_in_turn(slot);
            if (repeats_a_vertex(faces[slot])) continue;
            cracks_[slot] = precision.widest_gap(walls.triangle(slot));
            normals_[slot] = unit_normal(walls.triangle(slot));
            limit_ = max(limit_, cracks_[slot]);
            sizes.push_back(size_of(walls.box(slot)));
        }
        if (sizes.empty()) return;
        find_plain_vertices(edges);
        // The few faces that are smaller than the limit may all be within it of each other.
        const auto few = sizes.begin() +
                         static_cast<std::ptrdiff_t>(sqrt(static_cast<double>(sizes.size() - 1)));
        std::ranges::nth_element(sizes, few);
        limit_ = min(limit_, *few);
    }

    /// All faces of a fan touch each other, so only pairs that are not of one fan are tried.
    std::vector<std::array<Slot, 2>> run(const Groups<Slot>& fans) {
        std::vector<Slot> others;
        std::vector<Subset> subsets;
        std::vector<Point> corners;
        for (std::size_t i = 0; i < fans.size(); ++i) {
            if (fans[i].size() > tuned::largest_small_fan) {
                const Box3 box = subsets.emplace_back(walls_, fans[i]).tree().bounds;
                corners.insert(corners.end(), {grown(box, limit_).low, grown(box, limit_).high});
            } else if (!repeats_a_vertex(faces_[fans[i][0]])) {
                others.insert(others.end(), fans[i].begin(), fans[i].end());
            }
        }
        const Subset rest(walls_, others);
        search(rest, rest);
        for (const Subset& fan : subsets) search(fan, rest);
        const Bvh boxes = RefittableBvh::over(Shape::box, corners, {1, {}});
        kernels().visit_pairs(
            {.first = boxes, .second = boxes, .test = OverlapTest::boxes, .is_self = true},
            [&](Slot a, Slot b) {
                search(subsets[boxes.ids[a]], subsets[boxes.ids[b]]);
                return 0.0;
            });
        for (Slot slot = 0; slot < cracks_.size(); ++slot) {
            if (cracks_[slot] > limit_) search_beyond_limit(slot);
        }
        return std::move(found_);
    }

private:
    /// A vertex is plain if its faces close around it, and their shadows along some axis all turn
    /// one way and go round once. No two of them can then cross or lie on each other.
    void find_plain_vertices(const EdgeTable& edges) {
        struct Star {
            std::uint8_t axis = 0;
            std::int8_t turn = 0;
            std::uint8_t rounds = 0;
        };
        std::vector<Star> stars(3 * faces_.size());
        is_plain_.assign(stars.size(), 1);
        for (const Slot slot : walls_.slots()) {
            spend_in_turn(slot);
            if (repeats_a_vertex(faces_[slot])) continue;
            const Triangle t = walls_.triangle(slot);
            for (std::size_t i = 0; i < 3; ++i) {
                Star& star = stars[faces_[slot][i]];
                if (star.turn == 0) star.axis = largest_axis(abs(normals_[slot]));
                const int turn = orientation_along(star.axis, t[0], t[1], t[2]);
                if (star.turn == 0) star.turn = static_cast<std::int8_t>(turn);
                const std::size_t up = (star.axis + 1) % 3;
                star.rounds +=
                    int{t[(i + 1) % 3][up] <= t[i][up]} & int{t[i][up] < t[(i + 2) % 3][up]};
                if (turn != star.turn || turn == 0 || star.rounds > 1)
                    is_plain_[faces_[slot][i]] = 0;
            }
        }
        edges.for_each([&](std::span<const HalfEdge> uses) {
            if (uses.size() != 2 || start_of(faces_, uses[0]) == start_of(faces_, uses[1]))
                is_plain_[start_of(faces_, uses[0])] = is_plain_[end_of(faces_, uses[0])] = 0;
        });
    }

    /// Infinite for mere neighbours, and it may be beyond the widest crack of either.
    [[nodiscard]] double gap_between(Slot a, Slot b) const {
        bool are_neighbours = false;
        for (const Vertex vertex : faces_[a]) {
            const Face& other = faces_[b];
            if (vertex != other[0] && vertex != other[1] && vertex != other[2]) continue;
            if (is_plain_[vertex] != 0) return no_limit;
            are_neighbours = true;
        }
        const Triangle first = walls_.triangle(a);
        const Triangle second = walls_.triangle(b);
        if (!are_neighbours) {
            if (are_plainly_apart(first, normals_[a], second, max(cracks_[a], cracks_[b])) ||
                are_plainly_apart(second, normals_[b], first, max(cracks_[a], cracks_[b])))
                return no_limit;
            return intersects(first, second) ? 0 : sqrt(nearest_points(first, second).distance2);
        }
        const bool lie_on_each_other =
            are_flush(normals_[a], normals_[b]) &&
            do_shadows_overlap(largest_axis(abs(normals_[a])), first, second);
        return lie_on_each_other || intersects_beyond_shared(first, second) ? 0 : no_limit;
    }

    /// The same from either side, so that the tree has no say in it.
    [[nodiscard]] double ordered_gap(Slot a, Slot b) const {
        return walls_.ids[a] < walls_.ids[b] ? gap_between(a, b) : gap_between(b, a);
    }

    void search(const Subset& first, const Subset& second) {
        kernels().visit_pairs({.first = first.tree(),
                               .second = second.tree(),
                               .test = OverlapTest::exact,
                               .limit = limit_,
                               .is_self = &first == &second,
                               .is_limit_slight = walls_.crowding < tuned::most_crowding_for_boxes},
                              [&](Slot own, Slot other) {
                                  const Slot a = first.wall_at(own);
                                  const Slot b = second.wall_at(other);
                                  const double gap = ordered_gap(a, b);
                                  if (gap <= min(cracks_[a], limit_)) found_.push_back({a, b});
                                  if (gap <= min(cracks_[b], limit_)) found_.push_back({b, a});
                                  return limit_;
                              });
    }

    void search_beyond_limit(Slot slot) {
        const Bvh own = RefittableBvh::over(std::array<Triangle, 1>{walls_.triangle(slot)});
        kernels().visit_pairs(
            {.first = own, .second = walls_, .test = OverlapTest::exact, .limit = cracks_[slot]},
            [&](Slot, Slot other) {
                if (other == slot || repeats_a_vertex(faces_[other])) return cracks_[slot];
                if (const double gap = ordered_gap(slot, other);
                    gap > limit_ && gap <= cracks_[slot])
                    found_.push_back({slot, other});
                return cracks_[slot];
            });
    }

    const Bvh& walls_;
    std::span<const Face> faces_;
    std::vector<double> cracks_;
    std::vector<Point> normals_;
    std::vector<std::uint8_t> is_plain_;  ///< by vertex
    double limit_ = 0;                    ///< of the search between whole trees
    std::vector<std::array<Slot, 2>> found_;
};

/// Faces that hang together around a crowded vertex; and each other face by itself.
Groups<Slot> fans_of(std::span<const Face> faces, const EdgeTable& edges) {
    std::vector<std::uint32_t> valences(3 * faces.size());
    for (const Face& face : faces) {
        for (const Vertex vertex : face) valences[vertex] += repeats_a_vertex(face) ? 0 : 1;
    }
    DisjointSets fans(faces.size());
    edges.for_each([&](std::span<const HalfEdge> uses) {
        if (uses.size() == 2 &&
            std::max(valences[start_of(faces, uses[0])], valences[end_of(faces, uses[0])]) >
                tuned::largest_small_fan)
            fans.unite(uses[0] / 3, uses[1] / 3);
    });
    return fans.groups();
}

}  // namespace

Contacts::Contacts(const Solid& solid) : untouched(solid.walls().ids.size()) {
    const Bvh& walls = solid.walls();
    Buffer<Face> faces = faces_of(walls);
    if (solid.data().findings.shells > 1) part_of = components_of(walls, faces);
    for (const Slot slot : walls.slots()) {
        spend_in_turn(slot);
        if (!solid.counts(slot)) faces[slot] = {};
    }
    const EdgeTable edges(faces, 3 * faces.size());
    const std::vector<std::array<Slot, 2>> pairs =
        ContactSearch(walls, faces, edges, Precision(solid.given().bounds))
            .run(fans_of(faces, edges));
    near = {faces.size(), [&](auto add) {
                for (const auto [face, other] : pairs) add(face, other);
            }};
    edges.for_each([&](std::span<const HalfEdge> uses) {
        if (uses.size() != 2 || !near[uses[0] / 3].empty() || !near[uses[1] / 3].empty()) return;
        const bool do_agree = start_of(faces, uses[0]) != start_of(faces, uses[1]);
        untouched.unite(uses[0] / 3, uses[1] / 3, do_agree ? 1 : -1);
    });
}

}  // namespace gts_bbox
