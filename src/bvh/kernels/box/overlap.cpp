// Primitives that overlap a box.
#include "bvh/kernels/box/local_box.hpp"
#include "bvh/kernels/traverse/in_order.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <Shape shape>
void visit_overlapping(const Bvh& bvh, const Box3& box, OverlapTest test,
                       Kernels::OverlapVisitor visit) {
    const LocalBox local = to_local(bvh.frame, box);
    const auto lanes_in = [&](std::size_t packet) {
        const auto corner = [&](std::size_t which) {
            return load_corner<shape>(bvh, packet, which);
        };
        return PacketBoxes::around(corner_count(shape), corner).overlapping(box) &
               used_lanes(bvh, packet);
    };
    Next next = Next::go_on;
    const auto open = [&](Child index) {
        const Node& node = bvh.nodes[index];
        if (node.kind == NodeKind::plain) [[likely]] {
            return local.overlapping_children(node);
        }
        if (node.has_precise_bounds()) return precisely_overlapping_children(bvh, node, box, test);
        if (next != Next::stop && lanes_in(node.first_packet) != 0) {
            for_each_copy(bvh, node,
                          [&](Slot slot) { return (next = visit(slot)) == Next::go_on; });
        }
        return 0U;
    };
    search_in_order(bvh, open, [&](std::size_t packet) {
        for (unsigned lanes = lanes_in(packet); lanes != 0 && next != Next::stop;) {
            next = visit(slot_of(packet, pop_lowest(lanes)));
        }
        return next != Next::stop;
    });
}

[[gnu::flatten]] void visit_overlapping(const Bvh& bvh, const Box3& box, OverlapTest test,
                                        Kernels::OverlapVisitor visit) {
    if (bvh.size == 0 || !overlaps(box, bvh.bounds)) return;
    with_shape(bvh.shape, [&]<Shape shape>() { visit_overlapping<shape>(bvh, box, test, visit); });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
