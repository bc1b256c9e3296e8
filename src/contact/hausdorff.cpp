// Branch and bound over pieces of the source triangles. The distance of any point is a lower bound.
// The distance to one primitive is convex, so over a piece it is greatest at a corner, and that is
// an upper bound. A piece is split until its upper bound is within tolerance of the lower one.
// A flat patch of the target gives an upper bound too, however many of its triangles a piece
// crosses.
#include "contact/hausdorff.hpp"

#include <algorithm>
#include <optional>

#include "contact/flat_patches.hpp"
#include "contact/tolerances.hpp"

namespace gts_bbox {
namespace {

// Each round gives a few pieces a few splits each, all against the lower bound at its start.
// The outcome is then independent of threads, and progress can be reported in between.
constexpr std::size_t pieces_per_round = 512;
constexpr std::size_t splits_per_task = 64;

/// What rounding can add up to, in the distances and in the corners of pieces.
double rounding_allowance(const Bvh& from, const Bvh& to) {
    return measured::hausdorff_error * max(magnitude(from.bounds), magnitude(to.bounds)) +
           derived::least_length;
}

struct Probe {
    Point point{};
    Match nearest = Match::none(-1);
    Id source = 0;
};

struct Piece {
    std::array<Probe, 3> corners;
    Slot target;  ///< the primitive nearest to the centroid
    unsigned depth;
    double upper;
};

bool is_less_promising(const Piece& a, const Piece& b) {
    return a.upper < b.upper;
}

/// What some of the work found.
struct Farthest {
    Probe farthest;
    double settled_upper = 0;  ///< over the pieces that need no more work
    std::vector<Piece> open;   ///< a stack

    void note(const Probe& probe) {
        if (probe.nearest.value > farthest.nearest.value) farthest = probe;
    }

    void absorb(const Farthest& other) {
        note(other.farthest);
        settled_upper = max(settled_upper, other.settled_upper);
        open.insert(open.end(), other.open.begin(), other.open.end());
    }
};

class Refiner {
public:
    Refiner(const Bvh& to, double gap, const Probe& farthest) : to_(to), gap_(gap) {
        findings.farthest = farthest;
    }

    Farthest findings;

    void add_triangle(const Triangle& t, Id source) {
        add({probe(t[0], source), probe(t[1], source), probe(t[2], source)}, 0);
    }

    /// `patches` may be null.
    void refine(const Piece& start, const FlatPatches* patches) {
        findings.open.push_back(start);
        for (std::size_t i = 0; i < splits_per_task && !findings.open.empty(); ++i) {
            Piece piece = findings.open.back();
            findings.open.pop_back();
            if (settle(piece)) continue;
            if (patches != nullptr) {
                const auto& [a, b, c] = piece.corners;
                piece.upper = min(piece.upper, patches->greatest_distance(
                                                   {a.point, b.point, c.point}, piece.target));
                if (settle(piece)) continue;
            }
            const auto first_part = std::ssize(findings.open);
            if (!cut_along_target(piece)) bisect(piece);
            std::sort(findings.open.begin() + first_part, findings.open.end(), is_less_promising);
        }
    }

    bool settle(const Piece& piece) {
        if (piece.upper > findings.farthest.nearest.value + gap_) return false;
        findings.settled_upper = max(findings.settled_upper, piece.upper);
        return true;
    }

private:
    Probe probe(const Point& p, Id source) {
        const Probe result{p, closest(to_, {p, no_limit, hint_}), source};
        hint_ = result.nearest.slot;
        findings.note(result);
        return result;
    }

    Probe probe_between(const Probe& a, const Probe& b, double fraction) {
        return probe(a.point + fraction * (b.point - a.point), a.source);
    }

    void add(const std::array<Probe, 3>& corners, unsigned depth) {
        const auto& [a, b, c] = corners;
        const Probe middle = probe(centroid({a.point, b.point, c.point}), a.source);
        Piece piece{corners, middle.nearest.slot, depth, no_limit};
        for (const Slot slot : {piece.target, a.nearest.slot, b.nearest.slot, c.nearest.slot}) {
            double farthest = 0;
            for (const Probe& corner : corners) {
                farthest = max(farthest, corner.nearest.slot == slot
                                             ? corner.nearest.value
                                             : foot_on(to_, slot, corner.point).distance);
            }
            piece.upper = min(piece.upper, farthest);
            if (settle(piece)) return;
        }
        findings.open.push_back(piece);
    }

    void bisect(const Piece& piece) {
        const auto length2 = [&](std::size_t i) {
            return norm2(piece.corners[(i + 1) % 3].point - piece.corners[(i + 2) % 3].point);
        };
        const std::size_t i = largest_axis({length2(0), length2(1), length2(2)});
        const Probe& b = piece.corners[(i + 1) % 3];
        const Probe& c = piece.corners[(i + 2) % 3];
        const Probe middle = probe_between(b, c, 0.5);
        add({piece.corners[i], b, middle}, piece.depth + 1);
        add({piece.corners[i], middle, c}, piece.depth + 1);
    }

    /// Cuts where the piece passes over an edge of its target. Where two meshes coincide,
    /// bisection would have to trace each such edge down to the tolerance.
    bool cut_along_target(const Piece& piece) {
        if (to_.shape != Shape::triangle || piece.depth >= tuned::max_guided_depth) return false;
        const Triangle target = to_.triangle(piece.target);
        const Point normal = vector_area(target);
        if (max_norm(normal) == 0) return false;

        Point heights{};
        double widest_overhang = gap_ / 4;
        for (std::size_t i = 0; i < 3; ++i) {
            const Point outward = cross(to_.frame.scale * (target[(i + 1) % 3] - target[i]),
                                        square(to_.frame.scale) * normal);
            const double length = max(norm(outward), std::numeric_limits<double>::min());
            const auto height = [&](std::size_t corner) {
                return dot(piece.corners[corner].point - target[i], outward) / length;
            };
            const Point these{height(0), height(1), height(2)};
            const auto [lowest, highest] = std::ranges::minmax(these);
            if (highest > widest_overhang && lowest < -gap_ / 4) {
                widest_overhang = highest;
                heights = these;
            }
        }
        for (std::size_t i = 0; i < 3; ++i) {
            const std::size_t j = (i + 1) % 3;
            const std::size_t k = (i + 2) % 3;
            const auto is_out = [&](std::size_t corner) { return heights[corner] > 0; };
            if (is_out(i) == is_out(j) || is_out(i) == is_out(k)) continue;
            const auto crossing = [&](std::size_t end) {
                return probe_between(piece.corners[i], piece.corners[end],
                                     heights[i] / (heights[i] - heights[end]));
            };
            const Probe toward_j = crossing(j);
            const Probe toward_k = crossing(k);
            add({piece.corners[i], toward_j, toward_k}, piece.depth + 1);
            add({toward_j, piece.corners[j], piece.corners[k]}, piece.depth + 1);
            add({toward_j, piece.corners[k], toward_k}, piece.depth + 1);
            return true;
        }
        return false;
    }

    const Bvh& to_;
    double gap_;
    Slot hint_ = no_slot;
};

/// Runs `work(refiner, begin, end)` on runs of [0, count), and adds what they find to `all`.
template <class Work>
void run_round(const Bvh& to, double gap, std::size_t count, std::size_t grain, unsigned threads,
               Farthest& all, Work work) {
    std::vector<Farthest> results((count + grain - 1) / grain);
    parallel_for(count, grain, {threads, {}}, [&](std::size_t begin, std::size_t end) {
        Refiner refiner(to, gap, all.farthest);
        work(refiner, begin, end);
        results[begin / grain] = std::move(refiner.findings);
    });
    for (const Farthest& result : results) all.absorb(result);
}

}  // namespace

HausdorffBounds hausdorff(const Bvh& from, const Bvh& to, double tolerance,
                          const Execution& execution) {
    const double allowance = rounding_allowance(from, to);
    require_room_for(tolerance, 8 * allowance);
    const double gap = tolerance * (1 - derived::difference_error) - 3 * allowance;
    const std::size_t slots = from.ids.size();
    Farthest all;

    // Progress counts each slot twice: once bounded, and once settled.
    const auto report = [&](std::size_t done) { execution.report(done, 2 * slots); };
    constexpr std::size_t slots_per_round = 16384;
    for (std::size_t first = 0; first < slots; first += slots_per_round) {
        report(first);
        run_round(to, gap, std::min(slots_per_round, slots - first), 128, execution.threads, all,
                  [&](Refiner& refiner, std::size_t begin, std::size_t end) {
                      for (std::size_t slot = first + begin; slot < first + end; ++slot) {
                          if (from.is_padding(slot)) continue;
                          refiner.add_triangle(from.triangle(slot), from.ids[slot]);
                      }
                  });
    }

    std::sort(all.open.begin(), all.open.end(), is_less_promising);
    std::size_t fewest_open = all.open.size();
    std::optional<FlatPatches> patches;
    std::size_t refined = 0;
    // Rounds start small, so that most pieces meet a lower bound that is nearly final.
    for (std::size_t width = 1; !all.open.empty(); width = std::min(2 * width, pieces_per_round)) {
        fewest_open = std::min(fewest_open, all.open.size());
        report(2 * slots - fewest_open);
        const std::size_t kept = all.open.size() - std::min(width, all.open.size());
        const std::vector<Piece> pieces(all.open.begin() + static_cast<std::ptrdiff_t>(kept),
                                        all.open.end());
        all.open.resize(kept);
        // Finding the patches costs about as much for this many faces as refining one piece.
        constexpr std::size_t faces_per_piece = 64;
        refined += pieces.size();
        if (!patches && to.shape == Shape::triangle && refined * faces_per_piece > to.size)
            patches.emplace(to, gap / 2);
        run_round(to, gap, pieces.size(), 8, execution.threads, all,
                  [&](Refiner& refiner, std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i)
                          refiner.refine(pieces[i], patches ? &*patches : nullptr);
                  });
    }
    report(2 * slots);

    const Probe& farthest = all.farthest;
    return {max(farthest.nearest.value - allowance, 0.0),
            max(all.settled_upper, farthest.nearest.value) + allowance, farthest.point,
            farthest.source, farthest.nearest.id};
}

}  // namespace gts_bbox
