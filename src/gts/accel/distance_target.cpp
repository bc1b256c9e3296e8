#include "gts/accel/distance_target.hpp"

#include <algorithm>
#include <bit>

#include "batch/spatial_order.hpp"
#include "gts/compat/object.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t fewest_points = 256;
/// A snapshot costs about as much for this many leaves as one point saves.
constexpr std::size_t leaves_per_point = 16;
/// A smaller tree is built, and walked, sooner than a BVH.
constexpr std::size_t fewest_objects = 32;
constexpr std::size_t points_per_run = 1024;
/// No distance function that we know gives this.
constexpr double undecided = -1;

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

DistanceTarget::DistanceTarget(std::span<const gpointer> objects, Shape shape,
                               GtsBBoxDistFunc distance)
    : objects_(objects), shape_(shape), distance_(distance) {
    if (objects.size() < fewest_objects) return;
    if (const std::optional<KnownDistance> known = recognise(distance)) {
        known_ = *known;
        search_ = snapshot_.get([&] { return ObjectBvh::of(objects, shape); });
    }
}

DistanceTarget::~DistanceTarget() {
    if (!objects_.empty() && tree_ != nullptr) gts_bb_tree_destroy(tree_, TRUE);
}

GNode* DistanceTarget::tree() {
    if (tree_ != nullptr) return tree_;
    GSList* boxes = nullptr;
    for (gpointer object : objects_) {
        boxes = g_slist_prepend(
            boxes, shape_ == Shape::triangle
                       ? gts_bbox_triangle(plain_box_class(), static_cast<GtsTriangle*>(object))
                       : gts_bbox_segment(plain_box_class(), static_cast<GtsSegment*>(object)));
    }
    tree_ = gts_bb_tree_new(boxes);
    g_slist_free(boxes);
    return tree_;
}

Box3 DistanceTarget::bounds() {
    return search_ != nullptr ? search_->bounds() : box_at(tree());
}

bool DistanceTarget::prepare_for(std::size_t point_count) {
    if (search_ != nullptr) return true;
    if (point_count < fewest_points) return false;
    const std::optional<KnownDistance> known = recognise(distance_);
    if (!known) return false;
    known_ = *known;
    if (const auto frozen = frozen_objects(tree(), distance_, point_count)) {
        search_ = &frozen->search;
    } else if (const FlatTree* flat =
                   flat_.get([&] { return FlatTree::of(tree_, point_count * leaves_per_point); })) {
        search_ = snapshot_.get([&] { return ObjectBvh::of(*flat, known_.shape); });
    }
    return search_ != nullptr;
}

void DistanceTarget::measure(std::span<const Point> points, std::span<double> values) {
    const Execution execution;
    const SpatialOrder order(
        points.size(), [&](std::size_t row) { return points[row]; }, execution);
    const OwnedPoint model = new_point();
    // `value_at(sample, row, hint)` is spared the points that it has just seen.
    const auto measure_each = [&](auto value_at) {
        parallel_for(points.size(), points_per_run, execution,
                     [&](std::size_t begin, std::size_t end) {
                         GtsPoint sample = *model;
                         Slot hint = no_slot;
                         RecentAnswers recent;
                         for (std::size_t turn = begin; turn < end; ++turn) {
                             if (turn + 16 < end) {
                                 __builtin_prefetch(&points[order[turn + 16]]);
                                 __builtin_prefetch(&values[order[turn + 16]]);
                             }
                             const std::size_t row = order[turn];
                             values[row] = recent.value_at(points[row], [&] {
                                 set_point(&sample, points[row]);
                                 return value_at(&sample, row, hint);
                             });
                         }
                     });
    };
    measure_each([&](GtsPoint* sample, std::size_t, Slot& hint) {
        const auto winner = search_->nearest(sample, known_, false, hint);
        return winner ? winner->distance : undecided;
    });
    const auto is_undecided = [](double value) { return std::isless(value, 0.0); };
    if (std::ranges::none_of(values, is_undecided)) return;
    const GNode* live = tree();
    measure_each([&](GtsPoint* sample, std::size_t row, Slot&) {
        if (!is_undecided(values[row])) return values[row];
        Candidates candidates;
        walk_candidates(live, points[row], candidates);
        return choose_among(candidates, sample, distance_).distance;
    });
}

}  // namespace gts_bbox
