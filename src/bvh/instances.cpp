#include "bvh/instances.hpp"

#include "bvh/build/fit.hpp"
#include "bvh/build/sah.hpp"

namespace gts_bbox {

Instances::Instances(std::span<const Instance> given, std::span<const Point> corners) {
    if (given.empty()) return;
    Box3 bounds = Box3::empty();
    for (const Point& corner : corners) bounds.widen(corner);
    const Primitives boxes{Shape::box, given.size(), Coordinates::of(corners.data())};
    const Execution one_thread{1, {}};
    top = arrange_by_area(boxes, bounds, one_thread, 1);
    fit(top, boxes.vertices, nullptr, bounds, one_thread);
    refine(top);
    top.corners = {};
    top_tree = RayTree(top);
    for (const Instance& instance : given) packets += instance.bvh->packet_places.size();
    by_packet = Buffer<Instance>(given.size());
    for (const Slot slot : top.slots()) by_packet[slot / packet_width] = given[top.ids[slot]];
}

}  // namespace gts_bbox
