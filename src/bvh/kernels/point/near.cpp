#include "bvh/kernels/point/near.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <Shape shape>
[[gnu::noinline, gnu::flatten]] bool visit_near(const Bvh& bvh, const NearSearch& search,
                                                Kernels::NearVisitor visit) {
    NearProbe<shape> probe(bvh, search, visit);
    NearestFirst traversal(bvh, probe);

    // From a hint, climb to the root and search the siblings on the way. The nearest tighten the
    // limit first, and the CPU can test the ancestors together, as it knows their addresses.
    Place place = bvh.root() * node_width;
    unsigned skipped = 0;
    if (search.hint != no_slot) {
        const Place above = bvh.packet_places[search.hint / packet_width];
        if (bvh.is_plain || bvh.nodes[above / node_width].kind != NodeKind::repeated) {
            probe.visit_packet(search.hint / packet_width);
            place = above;
            skipped = 1;
        }
    }
    while (place != no_place) {
        const Node& node = bvh.nodes[place / node_width];
        traversal.search(node, node.used_lanes & ~(skipped << place % node_width));
        place = node.place;
    }
    return probe.finish();
}

[[gnu::flatten]] bool visit_near(const Bvh& bvh, const NearSearch& search,
                                 Kernels::NearVisitor visit) {
    return bvh.size == 0 || with_shape(bvh.shape, [&]<Shape shape>() {
               return visit_near<shape>(bvh, search, visit);
           });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
