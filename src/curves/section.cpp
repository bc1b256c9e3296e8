#include "curves/section.hpp"

#include <cassert>
#include <numeric>

#include "bvh/walk.hpp"
#include "curves/outline.hpp"
#include "curves/tolerances.hpp"
#include "runtime/small_vector.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t planes_per_run = 32;

class Slicer {
public:
    Slicer(const Surface& surface, const Point& normal)
        : surface_(surface),
          solid_(surface.solid()),
          walls_(surface.is_plain() ? solid_.walls() : surface.tree()),
          normal_(normal),
          error_(derived::height_error *
                     dot(abs(normal), max(abs(walls_.bounds.low), abs(walls_.bounds.high))) +
                 derived::underflow_error) {}

    /// For each of some rising offsets, the triangles that may cross its plane.
    [[nodiscard]] std::vector<std::vector<Slot>> candidates(std::span<const double> offsets) const {
        assert(std::ranges::is_sorted(offsets));
        std::vector<std::vector<Slot>> slots(offsets.size());
        const double lift = surface_.is_plain() ? 0 : highest_lift(surface_, normal_);
        const auto between = [&](double low, double high) {
            const auto count = [&](auto is_before) {
                return std::ranges::count_if(offsets, is_before);
            };
            return std::span(
                slots.begin() + count([&](double x) { return x < low - 2 * error_ - lift; }),
                slots.begin() + count([&](double x) { return x <= high + 2 * error_; }));
        };
        const auto is_cut = [&](const Branch& branch) {
            const Box3 box = box_at(walls_, branch.place);
            const double middle = dot(normal_, centre_of(box));
            const double reach = dot(abs(normal_), abs(0.5 * (box.high - box.low))) + error_;
            return !between(middle - reach, middle + reach).empty();
        };
        walk(walls_, is_cut, [&](Slot slot) {
            const auto [a, b, c] = walls_.triangle(slot);
            const auto [low, high] =
                std::minmax({dot(normal_, a), dot(normal_, b), dot(normal_, c)});
            for (std::vector<Slot>& list : between(low, high)) list.push_back(slot);
            return true;
        });
        return slots;
    }

    void cut(std::span<const Slot> slots, double offset, Curves& curves) {
        if (!surface_.is_plain()) return add_outline(surface_, slots, normal_, offset, curves);
        segments_.resize(0);
        spend(slots.size());
        for (const Slot slot : slots) {
            const Triangle t = walls_.triangle(slot);
            const unsigned before = unsigned{side_of(t[0], offset) > 0} |
                                    unsigned{side_of(t[1], offset) > 0} << 1 |
                                    unsigned{side_of(t[2], offset) > 0} << 2;
            if (before == 0 || before == 7) continue;
            const Role role = solid_.role(slot);
            // The corner that is alone on its side, and the two after it.
            const bool is_lone_before = (before & (before - 1)) == 0;
            const std::size_t i = std::countr_zero(is_lone_before ? before : ~before);
            const Point& lone = t[i];
            // A face turned outward starts its segment on the edge that descends. Which one that is
            // is a coin toss, so it is found without a branch.
            const auto skips = static_cast<std::size_t>(is_lone_before != (role.facing > 0));
            const std::array others{&t[(i + 1 + skips) % 3], &t[(i + 2 - skips) % 3]};
            for (int copy = 0; copy < std::abs(role.facing); ++copy) {
                segments_.resize(segments_.size() + 1);
                CurveSegment& segment = segments_[segments_.size() - 1];
                for (const std::size_t end : {0, 1}) {
                    Passing& passing = segment.ends[end];
                    passing.edge[static_cast<std::size_t>(is_lone_before)] = lone;
                    passing.edge[static_cast<std::size_t>(!is_lone_before)] = *others[end];
                    passing.apex = *others[1 - end];
                    passing.direction = end == 0 ? -1 : 1;
                    passing.tag = role.is_fin;
                }
                segment.rank = std::uint64_t{walls_.ids[slot]} << 32 | copy;
                segment.face = solid_.face_at(slot);
                segment.other_face = no_id;
            }
        }
        const std::size_t axis = largest_axis(abs(normal_));
        const bool is_across_axis = std::ranges::count(normal_, 0) == 2;
        join_segments(
            segments_,
            [&](const Passing& passing) {
                const auto& [behind, before] = passing.edge;
                const double low = dot(normal_, behind) - offset;
                const double high = dot(normal_, before) - offset;
                const double share =
                    min(-low, high) > error_
                        ? low / (low - high)
                        : quotient(exact_height(behind, offset),
                                   exact_height(behind, offset) - exact_height(before, offset));
                Point p = behind + share * (before - behind);
                if (is_across_axis) p[axis] = offset / normal_[axis];
                return p;
            },
            curves);
    }

private:
    [[nodiscard, gnu::noinline]] Exact exact_height(const Point& p, double offset) const {
        return dot(vec_cast<Exact>(normal_), vec_cast<Exact>(p)) - Exact(offset);
    }

    [[nodiscard]] int side_of(const Point& p, double offset) const {
        const double height = dot(normal_, p) - offset;
        return abs(height) > error_ ? sign(height) : exact_height(p, offset).sign();
    }

    const Surface& surface_;
    const Solid& solid_;
    const Bvh& walls_;
    Point normal_;
    double error_;  ///< of a vertex's height
    SmallVector<CurveSegment, 16> segments_;
};

}  // namespace

Curves section(const Surface& surface, const Point& normal, std::span<const double> offsets,
               const Execution& execution) {
    std::vector<std::size_t> order(offsets.size());
    std::iota(order.begin(), order.end(), 0);
    sort_in_steps(order, [&](std::size_t a, std::size_t b) {
        return std::pair(offsets[a], a) < std::pair(offsets[b], b);
    });
    struct Place {
        std::size_t run;
        std::size_t first_curve;
        std::size_t end_curve;
    };
    std::vector<Place> places(offsets.size());
    std::vector<Curves> runs((offsets.size() + planes_per_run - 1) / planes_per_run);
    parallel_for(
        offsets.size(), planes_per_run, execution, [&](std::size_t begin, std::size_t end) {
            Slicer slicer(surface, normal);
            std::vector<double> rising;
            for (std::size_t turn = begin; turn < end; ++turn)
                rising.push_back(offsets[order[turn]]);
            const std::vector<std::vector<Slot>> slots = slicer.candidates(rising);
            Curves& run = runs[begin / planes_per_run];
            std::size_t candidates = 0;
            for (const std::vector<Slot>& list : slots) candidates += list.size();
            run.points.reserve(candidates);
            run.faces.reserve(candidates);
            for (std::size_t i = 0; i < rising.size(); ++i) {
                const std::size_t first = run.are_closed.size();
                slicer.cut(slots[i], rising[i], run);
                places[order[begin + i]] = {begin / planes_per_run, first, run.are_closed.size()};
            }
        });
    Curves all;
    std::size_t points = 0;
    for (const Curves& run : runs) points += run.points.size();
    all.points.reserve(points);
    all.faces.reserve(points);
    for (std::size_t plane = 0; plane < places.size(); ++plane) {
        const Curves& run = runs[places[plane].run];
        for (std::size_t curve = places[plane].first_curve; curve < places[plane].end_curve;
             ++curve) {
            const std::int64_t first = run.offsets[curve];
            const std::int64_t end = run.offsets[curve + 1];
            spend((end - first) / 16);
            all.points.insert(all.points.end(), run.points.begin() + first,
                              run.points.begin() + end);
            all.faces.insert(all.faces.end(), run.faces.begin() + first, run.faces.begin() + end);
            all.offsets.push_back(std::ssize(all.points));
            all.are_closed.push_back(run.are_closed[curve]);
            all.planes.push_back(static_cast<std::int64_t>(plane));
        }
    }
    return all;
}

}  // namespace gts_bbox
