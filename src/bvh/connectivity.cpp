#include "bvh/connectivity.hpp"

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

}  // namespace gts_bbox
