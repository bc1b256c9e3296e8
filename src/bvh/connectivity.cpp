#include "bvh/connectivity.hpp"

#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

Buffer<Face> faces_of(const Bvh& bvh) {
    const Buffer<Vertex> vertices = first_equal_points(
        3 * bvh.ids.size(), [&](std::size_t corner) { return position_of(bvh, corner); });
    Buffer<Face> faces(bvh.ids.size());
    for (std::size_t slot = 0; slot < faces.size(); ++slot) {
        for (std::size_t i = 0; i < 3; ++i)
            faces[slot][i] = vertices[3 * slot + (bvh.is_padding(slot) ? 0 : i)];
    }
    return faces;
}

// A corner's vertex is the first corner there, which tells a face that it hangs together with.
std::vector<Id> components_of(const Bvh& bvh, std::span<const Face> faces) {
    DisjointSets sets(bvh.size);
    for (const Slot slot : bvh.slots()) {
        spend_in_turn(slot);
        for (const Vertex vertex : faces[slot])
            sets.unite(bvh.ids[slot], bvh.ids[vertex / 3] & ~padding_flag);
    }
    std::vector<Id> component_of(faces.size());
    for (const Slot slot : bvh.slots()) component_of[slot] = sets.find(bvh.ids[slot]).root;
    return component_of;
}

}  // namespace gts_bbox
