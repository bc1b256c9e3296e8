#include "bvh/build/moments.hpp"

namespace gts_bbox {
namespace {

struct Patch {
    Point area{};
    Point diagonal{};  ///< of the spread
    Point mixed{};

    /// Adds a part whose own moments are about the point `offset` from our centre.
    void add(const Patch& part, const Point& offset) {
        for (std::size_t k = 0; k < 3; ++k) {
            const std::size_t i = (k + 1) % 3;
            const std::size_t j = (k + 2) % 3;
            area[k] += part.area[k];
            diagonal[k] += part.diagonal[k] + part.area[k] * offset[k];
            mixed[k] += part.mixed[k] + 0.5 * (part.area[i] * offset[j] + part.area[j] * offset[i]);
        }
    }
};

/// Fills in the moments of all nodes under `child`, and returns their sum about `centre`.
Patch gather(const Bvh& bvh, Child child, const Point& centre, Buffer<Moments>& moments) {
    Patch whole;
    if (is_leaf(child)) {
        for (unsigned lane = 0; lane < packet_width; ++lane) {
            const Slot slot = slot_of(packet_of(child), lane);
            if (bvh.is_padding(slot)) break;
            Triangle local = bvh.triangle(slot);
            for (Point& corner : local) corner = bvh.frame.to_local(corner);
            whole.add({.area = vector_area(local)}, centroid(local) - centre);
        }
        return whole;
    }
    const Node& node = bvh.nodes[child];
    Moments& own = moments[child];
    own = {};
    for (std::size_t lane = 0; node.used_lanes >> lane != 0; ++lane) {
        const Point lane_centre{node.centre[0][lane], node.centre[1][lane], node.centre[2][lane]};
        const Patch part = gather(bvh, node.children[lane], lane_centre, moments);
        for (std::size_t k = 0; k < 3; ++k) {
            own.area[k][lane] = static_cast<float>(part.area[k]);
            own.spread[k][lane] = static_cast<float>(part.diagonal[k]);
            own.spread[3 + k][lane] = static_cast<float>(part.mixed[k]);
        }
        whole.add(part, lane_centre - centre);
    }
    return whole;
}

}  // namespace

Buffer<Moments> moments_of(const Bvh& bvh) {
    Buffer<Moments> moments(bvh.nodes.size());
    if (bvh.size > 0) gather(bvh, bvh.root(), {}, moments);
    return moments;
}

}  // namespace gts_bbox
