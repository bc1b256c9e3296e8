#include "gts/object_search.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"
#include "bvh/nearest.hpp"
#include "gts/box_math.hpp"
#include "gts/faces.hpp"

namespace gts_bbox {
namespace {

/// libgts's functions also measure to the edges, so those must join the three corners.
bool is_well_formed(const GtsTriangle* t) {
    const GtsSegment& e1 = t->e1->segment;
    const GtsVertex* third = third_vertex(t);
    const auto count_corners = [&](const GtsEdge* edge) {
        int count = 0;
        for (const GtsVertex* end : {edge->segment.v1, edge->segment.v2}) {
            count += static_cast<int>(end == e1.v1) | static_cast<int>(end == e1.v2) |
                     static_cast<int>(end == third);
        }
        return count;
    };
    return count_corners(t->e2) + count_corners(t->e3) == 4;
}

struct Contender {
    Slot slot;
    double distance;  ///< by our kernel
    double lower;     ///< libgts's bound for the leaf
};

using Contenders = SmallVector<Contender, 64>;

/// Drops contenders that are beyond `radius`, or are not candidates in libgts's sense.
void keep_candidates(const Bvh& bvh, const Point& p, double radius, Contenders& contenders) {
    const auto drop_if = [&](auto condition) {
        std::size_t kept = 0;
        for (const Contender contender : contenders) {
            contenders[kept] = contender;
            kept += condition(contender) ? 0 : 1;
        }
        contenders.resize(kept);
    };
    drop_if([&](const Contender& contender) { return contender.distance > radius; });
    double limit = no_limit;
    for (Contender& contender : contenders) {
        const Box3 box = bvh.box(contender.slot);
        const auto [lower, upper] = distance_bounds(box, box, p);
        contender.lower = lower[0];
        limit = min(upper[0], limit);
    }
    drop_if([&](const Contender& contender) { return contender.lower > limit; });
}

}  // namespace

std::optional<ObjectSearch> ObjectSearch::of(const FlatTree& tree, Shape shape) {
    const std::vector<GtsBBox*>& leaves = tree.leaves();
    ObjectSearch search(tree);
    Buffer<gpointer>& objects = search.objects_ = Buffer<gpointer>(leaves.size());
    std::ranges::transform(leaves, objects.begin(), &GtsBBox::bounded);
    if (std::ranges::count(objects, nullptr) != 0) return {};

    Buffer<Point> corners(leaves.size() * corner_count(shape));
    bool all_match = true;
    const auto add = [&](std::size_t id, const auto& points) {
        std::ranges::copy(points, &corners[id * points.size()]);
        all_match = all_match &&
                    std::ranges::all_of(points, [](const Point& p) { return is_in_range(p); }) &&
                    bounds_of(points) == box_of(leaves[id]);
    };
    if (shape == Shape::triangle) {
        for_each_triangle(objects, [&](std::size_t id, const GtsTriangle* triangle) {
            add(id, stored_corners(triangle));
            all_match = all_match && is_well_formed(triangle);
        });
    } else {
        for (std::size_t id = 0; id < objects.size(); ++id) {
            add(id, ends_of(static_cast<GtsSegment*>(objects[id])));
        }
    }
    if (!all_match) return {};
    search.bvh_ = tree.to_bvh(shape, corners);
    return search;
}

std::optional<Winner> ObjectSearch::nearest(GtsPoint* point, const KnownDistance& distance,
                                            bool needs_box, Slot& hint) const {
    const Point p = point_of(point);
    if (!is_in_range(p)) return {};
    // By no more than this can libgts's value, or either bound of the leaf, fall short of ours.
    const double slack = 0x1p-43 * max(magnitude(bvh_.bounds), max_norm(p)) + 0x1p-500;

    Contenders contenders;
    double radius = no_limit;
    kernels().visit_near(bvh_, p, radius, hint, [&](Slot slot, double to_object) {
        __builtin_prefetch(objects_[bvh_.ids[slot]]);
        contenders.push_back({slot, to_object, 0});
        return radius = min(radius, to_object + 2 * slack);
    });

    SmallVector<Id, 64> tied;
    double least = G_MAXDOUBLE;
    for (;;) {
        keep_candidates(bvh_, p, radius, contenders);
        for (const Contender& contender : contenders) {
            const Id id = bvh_.ids[contender.slot];
            const double value = distance.function(point, objects_[id]);
            tied.resize(value < least ? 0 : tied.size());
            tied.push_back_if(value <= least, id);
            least = min(value, least);
            hint = contender.slot;
        }
        if (least == G_MAXDOUBLE) return {};
        const double reach = (distance.is_squared ? sqrt(least) : least) + slack;
        if (reach <= radius) break;

        // libgts overshoots on some obtuse triangles, and a farther object may then win.
        radius = reach + slack;
        contenders.resize(0);
        tied.resize(0);
        least = G_MAXDOUBLE;
        kernels().visit_near(bvh_, p, radius, no_slot, [&](Slot slot, double to_object) {
            contenders.push_back({slot, to_object, 0});
            return radius;
        });
    }
    if (!needs_box) return Winner{least, nullptr};
    Candidates listed;
    tree_->append_as_listed({tied.begin(), tied.end()}, p, listed);
    return Winner{least, listed[0]};
}

}  // namespace gts_bbox
