#include "bvh/query/overlap.hpp"

#include <algorithm>

#include "bvh/kernels.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {
namespace {

template <class Accept>
void collect(const Bvh& bvh, const Box3& box, std::vector<Match>& found, Accept accept) {
    found.clear();
    kernels().visit_overlapping(bvh, box, [&](Slot slot) {
        if (accept(slot)) found.push_back({0, bvh.ids[slot], slot});
        return true;
    });
    std::ranges::sort(found, {}, &Match::id);
}

}  // namespace

void overlapping(const Bvh& bvh, const Box3& box, OverlapTest test, std::vector<Match>& found) {
    const bool boxes_decide =
        test == OverlapTest::boxes || bvh.shape == Shape::box || bvh.shape == Shape::point;
    collect(bvh, box, found,
            [&](Slot slot) { return boxes_decide || intersects(bvh.triangle(slot), box); });
}

void partners(const Bvh& bvh, const Bvh& other, Slot slot, OverlapTest test,
              std::vector<Match>& found) {
    const Triangle own = other.triangle(slot);
    collect(bvh, bounds_of(own), found, [&](Slot partner) {
        return test == OverlapTest::boxes || intersects(own, bvh.triangle(partner));
    });
}

void later_partners(const Bvh& bvh, Slot slot, OverlapTest test, std::vector<Match>& found) {
    const Triangle own = bvh.triangle(slot);
    collect(bvh, bounds_of(own), found, [&](Slot partner) {
        return bvh.ids[partner] > bvh.ids[slot] &&
               (test == OverlapTest::boxes || intersects_beyond_shared(own, bvh.triangle(partner)));
    });
}

}  // namespace gts_bbox
