#include "solid/repair/adjacency.hpp"

#include <optional>

#include "bvh/build/refittable.hpp"
#include "bvh/query/nearest.hpp"
#include "geometry/intersect.hpp"
#include "solid/precision.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

/// Sorts the edges into those that join two faces, and the seams.
class Adjacency::Joiner {
public:
    Joiner(Adjacency& adjacency, const Bvh& bvh, Rule rule)
        : adjacency_(adjacency), bvh_(bvh), rule_(rule), pieces_(adjacency.faces.size()) {
        const EdgeTable edges(adjacency.faces, 3 * adjacency.faces.size());
        count_copies(edges);
        leave_out_needles(edges);
        adjacency.seams = {};
        std::vector<EdgeUse> uses;
        edges.for_each([&](std::span<const HalfEdge> halves) {
            if (halves.size() == 2 && is_counted(halves[0]) && is_counted(halves[1])) [[likely]] {
                if (const std::array pair{use_of(halves[0]), use_of(halves[1])}; can_join(pair))
                    return join(pair);
            }
            uses.clear();
            for (const HalfEdge half : halves) {
                if (is_counted(half)) uses.push_back(use_of(half));
            }
            if (can_join(uses) && !is_open(uses)) return join({uses[0], uses[1]});
            for (const EdgeUse& use : uses) adjacency.seams.add(use);
        });
        // Two faces that disagree may each have a partner along a T-junction.
        reopen_if([](const Pair&) { return true; });
    }

    [[nodiscard]] bool is_open(std::span<const EdgeUse> uses) const {
        std::uint64_t count = 0;
        std::int64_t net = 0;
        for (const EdgeUse& use : uses) {
            count += adjacency_.copies[use.face].count;
            net += std::int64_t{use.direction} * adjacency_.copies[use.face].net;
        }
        return uses.size() == 1 || count % 2 != 0 || net != 0;
    }

    [[nodiscard]] std::size_t open_edge_count() const {
        std::size_t count = 0;
        adjacency_.seams.for_each_edge([&](std::span<const EdgeUse> uses) {
            count += static_cast<std::size_t>(uses.size() != 2 && is_open(uses));
        });
        return count;
    }

    /// Once exact stitching has found no partners for them, two faces that merely disagree are not
    /// taken for the sides of a crack, unless a real one leads there.
    void rejoin_away_from_open_edges() {
        if (adjacency_.seams.empty()) return;
        std::vector<Point> corners;
        adjacency_.seams.for_each_edge([&](std::span<const EdgeUse> uses) {
            if (is_open(uses) && !can_join(uses))
                corners.insert(corners.end(),
                               {position_of(bvh_, uses[0].low), position_of(bvh_, uses[0].high)});
        });
        std::optional<Bvh> open_edges;
        join_seams_if([&](const EdgeUse& use) {
            if (!open_edges) open_edges = RefittableBvh::over(Shape::segment, corners, {1, {}});
            const Segment edge{position_of(bvh_, use.low), position_of(bvh_, use.high)};
            const double crack = Precision(bvh_.bounds).widest_crack(edge);
            return std::ranges::any_of(edge, [&](const Point& end) {
                return !closest(*open_edges, {end, crack}).is_found();
            });
        });
    }

    /// Joins what stitching has brought together, and numbers the patches.
    void finish() {
        join_seams_if([](const EdgeUse&) { return true; });
        turn_to_agree();
        adjacency_.patch_of.assign(adjacency_.faces.size(), no_patch);
        adjacency_.turn.resize(adjacency_.faces.size());
        for (Slot face = 0; face < adjacency_.faces.size(); ++face) {
            spend_in_turn(face);
            if (adjacency_.copies[face].count == 0) continue;
            const auto [root, sign] = pieces_.find(face);
            adjacency_.patch_of[face] =
                root == face ? adjacency_.patch_count++ : adjacency_.patch_of[root];
            adjacency_.turn[face] = static_cast<std::int8_t>(sign);
        }
    }

    bool is_manifold = true;  ///< each edge has two faces
    std::size_t doubled_faces = 0;

private:
    using Pair = std::array<EdgeUse, 2>;

    [[nodiscard]] bool is_counted(HalfEdge half) const {
        return adjacency_.copies[half / 3].count > 0;
    }

    [[nodiscard]] EdgeUse use_of(HalfEdge half) const {
        const Vertex from = start_of(adjacency_.faces, half);
        const Vertex to = end_of(adjacency_.faces, half);
        return {std::min(from, to), std::max(from, to), apex_of(adjacency_.faces, half), half / 3,
                from < to ? 1 : -1};
    }

    void count_copies(const EdgeTable& edges) {
        const std::span<const Face> faces = adjacency_.faces;
        adjacency_.copies.resize(faces.size());
        for (std::size_t face = 0; face < faces.size(); ++face)
            adjacency_.copies[face] = repeats_a_vertex(faces[face]) ? Copies{} : Copies{1, 1};
        edges.for_each([&](std::span<const HalfEdge> halves) {
            if (halves.size() == 2 && apex_of(faces, halves[0]) != apex_of(faces, halves[1]))
                [[likely]]
                return;
            is_manifold = false;
            for_each_equal_run(
                halves, [&](HalfEdge half) { return apex_of(faces, half); },
                [&](std::span<const HalfEdge> same) {
                    const HalfEdge first = std::ranges::min(
                        same, {}, [&](HalfEdge half) { return bvh_.ids[half / 3]; });
                    Copies copies{static_cast<std::uint32_t>(same.size()), 0};
                    for (const HalfEdge half : same) {
                        copies.net += start_of(faces, half) == start_of(faces, first) ? 1 : -1;
                        if (half != first)
                            doubled_faces += std::exchange(adjacency_.copies[half / 3], {}).count;
                    }
                    adjacency_.copies[first / 3] = copies;
                });
        });
    }

    /// A face without area has no place in the order around an edge. Stitching does its work.
    void leave_out_needles(const EdgeTable& edges) {
        if (is_manifold) return;
        edges.for_each([&](std::span<const HalfEdge> halves) {
            if (halves.size() == 2) return;
            for (const HalfEdge half : halves) {
                const auto corner = [&](std::size_t i) {
                    return position_of(bvh_, adjacency_.faces[half / 3][i]);
                };
                if (is_counted(half) && is_degenerate({corner(0), corner(1), corner(2)}))
                    adjacency_.copies[half / 3] = {};
            }
        });
    }

    /// What the second face must be multiplied by, to agree with the first.
    static int turn_between(std::span<const EdgeUse> pair) {
        return -pair[0].direction * pair[1].direction;
    }

    /// The literal rules join only faces that count alike.
    [[nodiscard]] bool can_join(std::span<const EdgeUse> uses) const {
        if (uses.size() != 2) return false;
        const Copies a = adjacency_.copies[uses[0].face];
        const Copies b = adjacency_.copies[uses[1].face];
        return rule_ == Rule::nonzero ? a.net == b.net * turn_between(uses)
                                      : rule_ != Rule::parity || a.count % 2 == b.count % 2;
    }

    void join(const Pair& pair) {
        const int turn = turn_between(pair);
        const bool do_agree =
            sign(adjacency_.copies[pair[0].face].net) * sign(adjacency_.copies[pair[1].face].net) !=
            -turn;
        if (!do_agree || !pieces_.unite(pair[0].face, pair[1].face, turn)) misfits_.push_back(pair);
    }

    template <class Condition>
    void join_seams_if(Condition condition) {
        adjacency_.seams.keep_edges([&](std::span<const EdgeUse> uses) {
            if (!can_join(uses) || !condition(uses[0])) return true;
            join({uses[0], uses[1]});
            return false;
        });
    }

    template <class Condition>
    void reopen_if(Condition condition) {
        std::erase_if(misfits_, [&](const Pair& pair) {
            if (!condition(pair)) return false;
            for (const EdgeUse& use : pair) adjacency_.seams.add(use);
            return true;
        });
        adjacency_.seams.sort();
    }

    /// A one-sided surface cannot agree, and stays as it is given.
    void turn_to_agree() {
        if (misfits_.empty()) return;
        const auto unite = [](DisjointSets& sets, const Pair& pair) {
            spend(1);
            return sets.unite(pair[0].face, pair[1].face, turn_between(pair));
        };
        DisjointSets trial = pieces_;
        std::vector<Slot> conflicts;
        for (const Pair& pair : misfits_) {
            if (!unite(trial, pair)) conflicts.push_back(pair[0].face);
        }
        std::vector<bool> is_one_sided(adjacency_.faces.size());
        for (const Slot face : conflicts) is_one_sided[trial.find(face).root] = true;
        reopen_if([&](const Pair& pair) { return is_one_sided[trial.find(pair[0].face).root]; });
        for (const Pair& pair : misfits_) unite(pieces_, pair);
    }

    Adjacency& adjacency_;
    const Bvh& bvh_;
    Rule rule_;
    DisjointSets pieces_;
    std::vector<Pair> misfits_;  ///< edges whose two faces disagree
};

Adjacency::Adjacency(const Bvh& bvh, Rule rule) : faces(faces_of(bvh)) {
    std::optional<Joiner> joiner(std::in_place, *this, bvh, rule);
    // Faces that disagree make a seam too, since their edge may come to lie along another.
    is_seamless_ = joiner->is_manifold && seams.empty();
    const auto is_open = [&](std::span<const EdgeUse> uses) { return joiner->is_open(uses); };
    seams.stitch(bvh, is_open, Seams::Fit::exact);
    // Two faces that disagree may be of two parts, which both have a T-junction there.
    const auto is_shared = [&](std::span<const EdgeUse> uses) {
        return uses.size() > 1 && is_open(uses);
    };
    has_moved = seams.stitch(bvh, is_shared, Seams::Fit::past_apexes);
    joiner->rejoin_away_from_open_edges();
    const std::size_t open_edges = joiner->open_edge_count();
    if (const auto welds = seams.welds(bvh, is_open); !welds.empty()) {
        std::vector<Vertex> becomes(3 * faces.size());
        std::iota(becomes.begin(), becomes.end(), 0);
        for (const auto& [vertex, other] : welds) becomes[vertex] = other;
        for (Face& face : faces) face = {becomes[face[0]], becomes[face[1]], becomes[face[2]]};
        joiner.emplace(*this, bvh, rule);
        has_moved = true;
    }
    has_moved = seams.stitch(bvh, is_open, Seams::Fit::within_crack) || has_moved;
    findings.cracked_edges = open_edges - std::min(open_edges, joiner->open_edge_count());
    findings.doubled_faces = joiner->doubled_faces;
    joiner->finish();
}

bool Adjacency::still_fits(const Bvh& bvh) const {
    std::vector<Point> vertices;
    for (const Slot slot : bvh.slots()) {
        if (copies[slot].count == 0) return false;  // its corners may have parted
        for (std::size_t i = 0; i < 3; ++i) {
            if (faces[slot][i] == 3 * std::size_t{slot} + i) {
                vertices.push_back(bvh.corner(slot, i));
            } else if (bvh.corner(slot, i) != position_of(bvh, faces[slot][i])) {
                return false;
            }
        }
        spend_in_turn(slot);
    }
    const Buffer<Vertex> firsts =
        first_equal_points(vertices.size(), [&](std::size_t i) { return vertices[i]; });
    for (Vertex i = 0; i < firsts.size(); ++i) {
        if (firsts[i] != i) return false;
    }
    return true;
}

std::size_t Adjacency::bytes() const {
    return faces.size() * (sizeof(Face) + sizeof(Copies) + sizeof(std::uint32_t) + 1);
}

}  // namespace gts_bbox
