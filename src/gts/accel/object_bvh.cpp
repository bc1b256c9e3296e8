#include "gts/accel/object_bvh.hpp"

#include <algorithm>
#include <atomic>

#include "bvh/build/refittable.hpp"
#include "bvh/kernels.hpp"
#include "bvh/query/nearest.hpp"
#include "gts/compat/box_arithmetic.hpp"
#include "gts/compat/faces.hpp"
#include "gts/tolerances.hpp"

namespace gts_bbox {
namespace {

/// A search that takes more has met many near ties. The live walk is sooner done with those, and so
/// no input makes us slower than libgts.
constexpr std::size_t step_budget = 384;

struct Contender {
    Slot slot;
    double distance;  ///< by our kernel
    double value;     ///< by libgts's function
};

using Contenders = SmallVector<Contender, 64>;

/// Without a branch.
template <class Condition>
void keep_if(Contenders& contenders, Condition condition) {
    std::size_t kept = 0;
    for (const Contender& contender : contenders) {
        const bool is_kept = condition(contender);
        contenders[kept] = contender;
        kept += static_cast<std::size_t>(is_kept);
    }
    contenders.resize(kept);
}

/// Keeps those that are candidates in libgts's sense.
void keep_candidates(const Bvh& bvh, const Point& p, Contenders& contenders) {
    if (contenders.size() == 1) return;  // no other's upper bound can rule it out
    const auto bounds_for = [&](const Contender& contender) {
        const Box3 box = bvh.box(contender.slot);
        return distance_bounds(box, box, p);
    };
    double limit = no_limit;
    double greatest_lower = 0;
    for (const Contender& contender : contenders) {
        const auto [lower, upper] = bounds_for(contender);
        limit = min(upper[0], limit);
        greatest_lower = max(lower[0], greatest_lower);
    }
    if (greatest_lower <= limit) return;
    keep_if(contenders,
            [&](const Contender& contender) { return bounds_for(contender).lower[0] <= limit; });
}

}  // namespace

bool ObjectBvh::read(std::span<const gpointer> objects, Shape shape, Buffer<Point>& corners,
                     FunctionRef<bool(std::size_t, const Box3&)> is_box_right) {
    wirings_.resize(objects.size());
    corners = Buffer<Point>(objects.size() * corner_count(shape));
    std::atomic<bool> all_fit = true;
    const auto add = [&](std::size_t id, const auto& points) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            corners[id * points.size() + i] = points[i];
            if (!is_in_range(points[i])) all_fit = false;
        }
        if (all_fit && !is_box_right(id, bounds_of(points))) all_fit = false;
    };
    const GtsSegment* first_edge = static_cast<GtsSegment*>(objects[0]);
    if (shape == Shape::triangle) {
        for_each_triangle_in_parallel(objects, [&](std::size_t id, const GtsTriangle* triangle) {
            add(id, stored_corners(triangle));
            const std::optional<Wiring> wiring = wiring_of(triangle);
            if (!wiring) all_fit = false;
            wirings_[id] = wiring.value_or(0);
        });
        classes_.triangle = static_cast<GtsTriangle*>(objects[0])->object.klass;
        first_edge = &static_cast<GtsTriangle*>(objects[0])->e1->segment;
    } else {
        for (std::size_t id = 0; id < objects.size(); ++id) {
            add(id, ends_of(static_cast<GtsSegment*>(objects[id])));
        }
    }
    classes_.edge = first_edge->object.klass;
    classes_.vertex = first_edge->v1->p.object.klass;
    return all_fit;
}

std::optional<ObjectBvh> ObjectBvh::of(const FlatTree& tree, Shape shape) {
    const std::vector<GtsBBox*>& leaves = tree.leaves();
    Buffer<gpointer> objects(leaves.size());
    std::ranges::transform(leaves, objects.begin(), &GtsBBox::bounded);
    if (std::ranges::count(objects, nullptr) != 0) return {};

    ObjectBvh search;
    Buffer<Point> corners;
    const auto is_leaf_box = [&](std::size_t id, const Box3& box) {
        return box == box_of(leaves[id]);
    };
    if (!search.read(objects, shape, corners, is_leaf_box)) return {};
    search.tree_ = &tree;
    search.bvh_ = tree.to_bvh(shape, corners);
    return search;
}

std::optional<ObjectBvh> ObjectBvh::of(std::span<const gpointer> objects, Shape shape) {
    ObjectBvh search;
    Buffer<Point> corners;
    if (objects.size() > max_primitives ||
        !search.read(objects, shape, corners, [](std::size_t, const Box3&) { return true; })) {
        return {};
    }
    search.bvh_ = RefittableBvh::over(shape, corners, {});
    return search;
}

[[gnu::flatten]] std::optional<Winner> ObjectBvh::nearest(GtsPoint* point,
                                                          const KnownDistance& distance,
                                                          bool needs_box, Slot& hint) const {
    const Point p = point_of(point);
    if (!is_in_range(p)) return {};
    // It covers libgts's value, and either bound of the leaf.
    const double slack = measured::classic_shortfall * max(magnitude(bvh_.bounds), max_norm(p)) +
                         derived::least_length;

    Contenders contenders;
    StackObject stack_object(classes_);
    double least = G_MAXDOUBLE;
    // libgts overshoots on some obtuse triangles, and a farther object may then win. The search is
    // repeated until it has covered everything nearer than libgts's best value.
    for (double needed = 0, covered = -1; covered < needed;) {
        covered = no_limit;
        contenders.resize(0);
        const auto collect = [&](Match match) {
            __builtin_prefetch(&wirings_[match.id]);
            contenders.push_back({match.slot, match.value, 0});
            covered = min(covered, max(match.value + slack, needed) + slack);
            return Match::none(contenders.size() > step_budget ? -1 : covered);
        };
        if (!kernels().visit_near(bvh_, {p, no_limit, hint, step_budget}, collect) ||
            contenders.size() > step_budget) {
            return {};
        }
        keep_if(contenders,
                [&](const Contender& contender) { return contender.distance <= covered; });
        hint = contenders[0].slot;
        keep_candidates(bvh_, p, contenders);

        least = G_MAXDOUBLE;
        for (Contender& contender : contenders) {
            const Wiring wiring = wirings_[bvh_.ids[contender.slot]];
            contender.value = distance.function(
                point, stack_object.of(bvh_.shape, bvh_.triangle(contender.slot), wiring));
            least = min(contender.value, least);
        }
        if (least == G_MAXDOUBLE) return {};
        needed = (distance.is_squared ? sqrt(least) : least) + slack;
    }
    if (!needs_box) return Winner{least, nullptr};
    keep_if(contenders, [&](const Contender& contender) { return contender.value == least; });
    SmallVector<Id, 64> tied;
    tied.push_back(bvh_.ids[contenders.pop_back().slot]);
    for (const Contender& contender : contenders) tied.push_back(bvh_.ids[contender.slot]);
    return Winner{least, tree_->listed_first({tied.begin(), tied.end()}, p)};
}

}  // namespace gts_bbox
