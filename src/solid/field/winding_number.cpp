#include "solid/field/winding_number.hpp"

#include "bvh/connectivity.hpp"
#include "solid/field/crossings.hpp"

namespace gts_bbox {

WindingNumber::WindingNumber(const Bvh& bvh) : bvh_(bvh) {
    const Buffer<Face> faces = faces_of(bvh);
    std::vector<Segment> edges;
    std::size_t count = 0;
    EdgeTable(faces, 3 * faces.size()).for_each([&](std::span<const HalfEdge> uses) {
        std::int64_t net = 0;
        for (const HalfEdge use : uses)
            net += start_of(faces, use) == start_of(faces, uses[0]) ? 1 : -1;
        if (net == 0 || ++count > Rims::most_edges_to_sum) return;
        const Point from = position_of(bvh, start_of(faces, uses[0]));
        const Point to = position_of(bvh, end_of(faces, uses[0]));
        edges.insert(edges.end(), std::abs(net), net > 0 ? Segment{from, to} : Segment{to, from});
    });
    is_boundary_short_ = count <= Rims::most_edges_to_sum;
    if (is_boundary_short_ && count > 0) rims_.add(loops_of(std::move(edges)));
}

double WindingNumber::at(const Point& p) const {
    if (is_boundary_short_) {
        const AxisRay ray = shortest_way_out(p, bvh_.bounds);
        if (const std::optional<std::int64_t> sum = net_crossings(Posed(bvh_), ray))
            return static_cast<double>(*sum) + (rims_.stretches.empty() ? 0 : rims_.share(0, ray));
    }
    const FarField& field = far_field_.get([&] {
        std::vector<Triangle> triangles(bvh_.size);
        for (const Slot slot : bvh_.slots()) triangles[bvh_.ids[slot]] = bvh_.triangle(slot);
        return std::make_unique<FarField>(triangles);
    });
    return field.at(p, 3);
}

std::size_t WindingNumber::bytes() const {
    const FarField* field = far_field_.peek();
    return rims_.stretches.bytes() + rims_.lanes.bytes() + (field == nullptr ? 0 : field->bytes());
}

}  // namespace gts_bbox
