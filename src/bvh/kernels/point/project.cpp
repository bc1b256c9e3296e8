// The nearest point of a known triangle, for four queries at once.
#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

[[gnu::flatten]] void project_each(const Bvh& bvh, std::span<const ClosestQuery> queries,
                                   const Match* found, Projection<double>* projections) {
    for (std::size_t first = 0; first < queries.size(); first += packet_width) {
        const auto row = [&](std::size_t lane) {
            return std::min(first + lane, queries.size() - 1);
        };
        const auto gather = [&](auto point_in_row) {
            const Point p[] = {point_in_row(row(0)), point_in_row(row(1)), point_in_row(row(2)),
                               point_in_row(row(3))};
            const auto axis = [&](std::size_t k) {
                return Double4::generate([&](std::size_t lane) { return p[lane][k]; });
            };
            return Vec3<Double4>{axis(0), axis(1), axis(2)};
        };
        const auto corner = [&](std::size_t which) {
            return gather([&](std::size_t i) {
                return bvh.corner(found[i].is_found() ? found[i].slot : 0, which);
            });
        };
        const auto [distance2, u, v] =
            project_on_triangle(gather([&](std::size_t i) { return queries[i].point; }), corner(0),
                                corner(1), corner(2));
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < packet_width; ++lane)
            projections[row(lane)] = {distance2[lane], u[lane], v[lane]};
    }
}

}  // namespace gts_bbox::GTS_BBOX_ISA
