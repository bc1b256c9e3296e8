#include "model/components.hpp"

#include "bvh/build/refittable.hpp"
#include "bvh/connectivity.hpp"

namespace gts_bbox {

Components::Components(const Bvh& triangles) {
    const Buffer<Face> faces = faces_of(triangles);
    EdgeTable(faces, 3 * faces.size()).for_each([&](std::span<const HalfEdge> uses) {
        // A face and its copy may be the two sides of an open sheet.
        are_closed = are_closed && uses.size() % 2 == 0 &&
                     apex_of(faces, uses[0]) != apex_of(faces, uses.back());
    });
    const std::vector<Id> component_of = components_of(triangles, faces);
    std::vector<std::uint32_t> numbers(triangles.size);
    std::vector<Point> firsts;
    for (const Slot slot : triangles.slots_by_id()) {
        spend_in_turn(triangles.ids[slot]);
        const Triangle t = triangles.triangle(slot);
        if (component_of[slot] == triangles.ids[slot]) {
            numbers[component_of[slot]] = firsts.size();
            firsts.push_back(t[0]);
            extremes.emplace_back().fill(t[0]);
        }
        Extremes& own = extremes[numbers[component_of[slot]]];
        for (const Point& p : t) {
            for (std::size_t k = 0; k < 3; ++k) {
                if (p[k] < own[k][k]) own[k] = p;
                if (p[k] > own[3 + k][k]) own[3 + k] = p;
            }
        }
    }
    corners = RefittableBvh::over(Shape::point, firsts, {1, {}});
}

}  // namespace gts_bbox
