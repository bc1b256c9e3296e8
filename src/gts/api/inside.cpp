// libgts's inside test: the parity of the triangles that cross a segment toward +x.
#include "geometry/intersect.hpp"
#include "gts/accel/overlap_search.hpp"
#include "gts/compat/crossing.hpp"
#include "gts/compat/object.hpp"

using namespace gts_bbox;

namespace {

/// Where the segment ends. libgts's own formula stays on the box if that ends at 0.
double x_beyond(const Box3& box) {
    const double x = box.high[0] + abs(box.high[0]) / 10;
    return x != box.high[0] || std::isinf(x) ? x : x + size_of(box);
}

class Probe {
public:
    Probe(GtsPoint* start, const GtsBBox* root)
        : start_(start), ends_{point_of(start), {x_beyond(box_of(root)), start->y, start->z}} {}

    bool crosses(const GtsTriangle* triangle) {
        const Triangle corners = stored_corners(triangle);
        if (const std::optional<bool> answer = plainly_crosses(ends_, corners)) return *answer;
        const Libgts* gts = libgts();
        if (gts == nullptr || gts->orientation == nullptr) {
            return crossing(corners, AxisRay{ends_[0]}) != 0;
        }
        if (end_ == nullptr) {
            end_ = new_point();
            set_point(end_.get(), ends_[1]);
        }
        return gts_bbox::crosses(*gts, start_, end_.get(), triangle);
    }

private:
    GtsPoint* start_;
    Segment ends_;
    OwnedPoint end_;  ///< made for the first tie
};

}  // namespace

// Weak, because libgts.a has it in one object with all the other functions of points.
[[gnu::weak]] gboolean gts_point_is_inside_surface(GtsPoint* p, GNode* tree, gboolean is_open) {
    g_return_val_if_fail(p != NULL, FALSE);
    g_return_val_if_fail(tree != NULL, FALSE);
    SmallVector<const GtsTriangle*, 64> stabbed;
    visit_overlapping(tree, AxisRay{point_of(p)}.box(), nullptr, [&](const GtsBBox* leaf) {
        stabbed.push_back(static_cast<GtsTriangle*>(leaf->bounded));
        __builtin_prefetch(&stabbed.back()->e1);
        return true;
    });
    // Each link is followed for all triangles before the next, so that the cache misses overlap.
    for (const GtsTriangle* triangle : stabbed) {
        __builtin_prefetch(&triangle->e1->segment.v1);
        __builtin_prefetch(&triangle->e2->segment.v1);
    }
    for (const GtsTriangle* triangle : stabbed) {
        for (const GtsPoint* corner : oriented_points(triangle)) __builtin_prefetch(&corner->y);
    }
    Probe probe(p, bbox_at(tree));
    bool is_inside = is_open != FALSE;
    for (const GtsTriangle* triangle : stabbed) is_inside = is_inside != probe.crosses(triangle);
    return is_inside;
}
