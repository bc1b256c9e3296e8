#include "bvh/query/overlap.hpp"

#include "geometry/intersect.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

void overlapping(const Bvh& bvh, const Box3& box, OverlapTest test, Skipped skipped,
                 std::vector<ListEntry>& found) {
    if (!overlaps(box, bvh.bounds)) return;
    const Box3 finite = intersection(box, bvh.bounds);
    const bool boxes_decide =
        test == OverlapTest::boxes || bvh.shape == Shape::box || bvh.shape == Shape::point;
    kernels().visit_overlapping(bvh, finite, test, [&](Slot slot) {
        if (!skipped.has(bvh.ids[slot]) &&
            (boxes_decide || intersects(bvh.triangle(slot), finite))) {
            found.push_back({0, bvh.ids[slot], 0});
        }
        return Next::go_on;
    });
    sort_in_steps(found, [](const ListEntry& a, const ListEntry& b) { return a.id < b.id; });
}

}  // namespace gts_bbox
