#include "bvh/solid/boundary.hpp"

#include <algorithm>
#include <numbers>

#include "bvh/connectivity.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

std::vector<Rim> rims_of(const Bvh& bvh, std::span<const BoundaryEdge> edges) {
    if (edges.empty()) return {};
    DisjointSets connected(3 * bvh.ids.size());
    for (const BoundaryEdge& edge : edges) connected.unite(edge.from, edge.to);
    std::vector<std::pair<Vertex, std::size_t>> order;
    for (std::size_t i = 0; i < edges.size(); ++i)
        order.emplace_back(connected.find(edges[i].from).root, i);
    sort_in_steps(order);

    std::vector<Rim> rims;
    for (std::size_t i = 0; i < order.size(); ++i) {
        spend_in_turn(i);
        if (i == 0 || order[i].first != order[i - 1].first) rims.push_back({Box3::empty(), 0, {}});
        const BoundaryEdge& edge = rims.back().edges.emplace_back(edges[order[i].second]);
        for (const Vertex end : {edge.from, edge.to}) rims.back().box.widen(position_of(bvh, end));
    }
    for (Rim& rim : rims) {
        const Point apex = 0.5 * (rim.box.low + rim.box.high);
        const auto from_apex = [&](Vertex end) {
            return bvh.frame.scale * (position_of(bvh, end) - apex);
        };
        for (const BoundaryEdge& edge : rim.edges) {
            rim.area +=
                0.5 * std::abs(edge.weight) * norm(cross(from_apex(edge.from), from_apex(edge.to)));
        }
    }
    return rims;
}

Boundary::Boundary(const Bvh& bvh, std::span<const BoundaryEdge> edges)
    : edge_count_(edges.size()), scale_(bvh.frame.scale) {
    if (!is_short()) return;
    for (const Rim& rim : rims_of(bvh, edges)) {
        const std::size_t count = (rim.edges.size() + packet_width - 1) / packet_width;
        // Very near a rim its share is lost in rounding, and must not be taken for granted.
        const double least_area = 0x1p-40 * norm2(scale_ * (rim.box.high - rim.box.low)) + 0x1p-200;
        parts_.push_back({rim.box, rim.area + least_area, lanes_.size(), count});
        for (std::size_t i = 0; i < count * packet_width; ++i) {
            if (i % packet_width == 0) lanes_.emplace_back();
            const BoundaryEdge& edge = rim.edges[std::min(i, rim.edges.size() - 1)];
            for (std::size_t k = 0; k < 3; ++k) {
                lanes_.back().from[k][i % packet_width] = position_of(bvh, edge.from)[k];
                lanes_.back().to[k][i % packet_width] = position_of(bvh, edge.to)[k];
            }
            lanes_.back().weight[i % packet_width] = i < rim.edges.size() ? edge.weight : 0;
        }
    }
}

double Boundary::share_of(std::span<const EdgeLanes> lanes, const AxisRay& ray) const {
    return kernels().boundary_angle(lanes, ray, scale_) / (4 * std::numbers::pi);
}

double Boundary::share(const AxisRay& ray) const {
    return is_empty() ? 0 : share_of(lanes_, ray);
}

// If the ray misses the cone that closes a rim, that rim's share is the cone's own winding number.
double Boundary::greatest_share(const Part& part, const Box3& origins, const Box3& path) const {
    if (overlaps(part.box, path)) return no_limit;
    const Point gap = gap_between(part.box, origins);
    return part.area / (4 * std::numbers::pi * max(norm2(scale_ * gap), 0x1p-1000));
}

double Boundary::rough_share(const AxisRay& ray, double tolerance) const {
    const Box3 path = ray.box();
    double sum = 0;
    for (const Part& part : parts_) {
        if (greatest_share(part, {ray.origin, ray.origin}, path) *
                static_cast<double>(parts_.size()) >
            tolerance) {
            sum += share_of({&lanes_[part.first_lanes], part.lanes_count}, ray);
        }
    }
    return sum;
}

double Boundary::greatest_share(const Box3& region) const {
    double sum = 0;
    for (const Part& part : parts_) sum += greatest_share(part, region, region);
    return sum;
}

}  // namespace gts_bbox
