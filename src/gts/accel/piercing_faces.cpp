#include "gts/accel/piercing_faces.hpp"

#include <algorithm>

#include "bvh/build/refittable.hpp"
#include "bvh/kernels.hpp"
#include "geometry/intersect.hpp"
#include "gts/accel/stack_object.hpp"
#include "gts/compat/box_arithmetic.hpp"
#include "gts/compat/crossing.hpp"
#include "gts/tolerances.hpp"

namespace gts_bbox {
namespace {

/// No product of three differences of such numbers overflows, or loses a bit to underflow.
bool is_moderate(double coordinate) {
    return is_in_range(coordinate) &&
           (coordinate == 0 || abs(coordinate) > derived::least_moderate_coordinate);
}

/// A face, where a search finds it without a cache miss for each corner.
struct CopiedFace {
    Triangle corners;
    std::array<const GtsVertex*, 3> vertices;

    /// A bit for each corner that is also one of `other`'s.
    [[nodiscard]] unsigned shared_with(const CopiedFace& other) const {
        unsigned shared = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            for (const GtsVertex* vertex : other.vertices) {
                shared |= static_cast<unsigned>(vertex == vertices[i]) << i;
            }
        }
        return shared;
    }
};

bool may_pierce(const CopiedFace& piercing, const CopiedFace& pierced) {
    const unsigned shared = piercing.shared_with(pierced);
    if (std::popcount(shared) > 1) return false;
    const Box3 box = bounds_of(pierced.corners);
    for (std::size_t i = 0; i < 3; ++i) {
        if ((shared & ~(1U << i)) != 0) continue;
        const Segment edge{piercing.corners[(i + 1) % 3], piercing.corners[(i + 2) % 3]};
        if (!overlaps_at_once(bounds_of(edge), box)) continue;
        // Seen from the front, neighbours are apart even if they share a plane.
        const std::size_t front = largest_axis(abs(vector_area(pierced.corners)));
        if (!are_apart_along(front, pierced.corners, edge) &&
            plainly_crosses(edge, pierced.corners).value_or(true)) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::optional<FaceSet> piercing_faces(const Libgts& gts, const Faces& faces) {
    if (faces.size() > max_primitives) return {};
    Buffer<Point> corners(3 * faces.size());
    Buffer<std::array<const GtsVertex*, 3>> vertices(faces.size());
    bool all_fit = true;
    for_each_triangle(faces, [&](std::size_t id, const GtsTriangle* face) {
        vertices[id] = {face->e1->segment.v1, face->e1->segment.v2, third_vertex(face)};
        for (std::size_t i = 0; i < 3; ++i) {
            corners[3 * id + i] = point_of(&vertices[id][i]->p);
            all_fit = all_fit && std::ranges::all_of(corners[3 * id + i], is_moderate);
        }
        all_fit = all_fit && wiring_of(face).has_value();
    });
    if (!all_fit) return {};

    const Bvh bvh = RefittableBvh::over(Shape::triangle, corners, {});
    Buffer<CopiedFace> copies(bvh.ids.size());
    for (std::size_t slot = 0; slot < copies.size(); ++slot) {
        copies[slot] = {bvh.triangle(slot), vertices[bvh.ids[slot] & ~padding_flag]};
    }
    const auto face_at = [&](Slot slot) { return static_cast<GtsTriangle*>(faces[bvh.ids[slot]]); };
    const auto goes_through = [&](Slot a, Slot b) {
        return may_pierce(copies[a], copies[b]) && pierces(gts, face_at(a), face_at(b));
    };
    FaceSet found;
    const PairSearch search{
        .first = bvh, .second = bvh, .test = OverlapTest::exact, .is_self = true};
    kernels().visit_pairs(search, [&](Slot a, Slot b) {
        if (goes_through(a, b) || goes_through(b, a)) found.insert({face_at(a), face_at(b)});
        return 0.0;
    });
    return found;
}

}  // namespace gts_bbox
