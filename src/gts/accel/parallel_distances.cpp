#include "gts/accel/parallel_distances.hpp"

#include <bit>

#include "batch/spatial_order.hpp"
#include "gts/compat/object.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t fewest_points = 256;
/// A snapshot costs about as much for this many leaves as one point saves.
constexpr std::size_t leaves_per_point = 16;
constexpr std::size_t points_per_run = 1024;

/// The latest answers. Every face at a vertex samples it, and spatial order brings those together.
class RecentAnswers {
public:
    template <class Compute>
    double value_at(const Point& p, Compute compute) {
        const auto bits = std::bit_cast<Bits>(p);
        Entry& entry = entries_[((bits[0] + 3 * bits[1] + 7 * bits[2]) * 0x9e3779b97f4a7c15) >> 56];
        if (!entry.is_set || entry.point != bits) entry = {bits, compute(), true};
        return entry.value;
    }

private:
    using Bits = std::array<std::uint64_t, 3>;

    struct Entry {
        Bits point;
        double value;
        bool is_set;
    };

    std::array<Entry, 256> entries_{};
};

}  // namespace

ParallelDistances::ParallelDistances(GNode* tree, GtsBBoxDistFunc distance, std::size_t point_count)
    : tree_(tree) {
    if (point_count < fewest_points) return;
    const std::optional<KnownDistance> known = recognise(distance);
    if (!known) return;
    distance_ = *known;
    if (const auto frozen = frozen_objects(tree, distance, point_count)) {
        search_ = &frozen->search;
    } else if (const FlatTree* flat =
                   flat_.get([&] { return FlatTree::of(tree, point_count * leaves_per_point); })) {
        search_ = snapshot_.get([&] { return ObjectBvh::of(*flat, distance_.shape); });
    }
}

void ParallelDistances::measure(std::span<const Point> points, std::span<double> values) const {
    const Execution execution;
    const SpatialOrder order(
        points.size(), [&](std::size_t row) { return points[row]; }, execution);
    const OwnedPoint model = new_point();
    parallel_for(points.size(), points_per_run, execution, [&](std::size_t begin, std::size_t end) {
        GtsPoint sample = *model;
        Slot hint = no_slot;
        RecentAnswers recent;
        for (std::size_t turn = begin; turn < end; ++turn) {
            if (turn + 16 < end) {
                __builtin_prefetch(&points[order[turn + 16]]);
                __builtin_prefetch(&values[order[turn + 16]]);
            }
            const Point& p = points[order[turn]];
            values[order[turn]] = recent.value_at(p, [&] {
                set_point(&sample, p);
                if (const auto winner = search_->nearest(&sample, distance_, false, hint)) {
                    return winner->distance;
                }
                Candidates candidates;
                walk_candidates(tree_, p, candidates);
                return choose_among(candidates, &sample, distance_.function).distance;
            });
        }
    });
}

}  // namespace gts_bbox
