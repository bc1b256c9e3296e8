// The solid angle of a mesh: near triangles one by one, and far subtrees by the first two terms of
// the expansion in Barill et al., "Fast Winding Numbers for Soups and Clouds" (2018).
#pragma once

#include "bvh/kernels/in_order.hpp"
#include "geometry/solid_angle.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

template <class T, std::size_t N>
double sum_of(Lanes<T, N> values, unsigned lanes) {
    T each[N];
    values.store(each);
    double sum = 0;
    while (lanes != 0) sum += each[pop_lowest(lanes)];
    return sum;
}

inline Float8 far_solid_angle(const Moments& moments, const Vec3<Float8>& to_centre,
                              Float8 distance2) {
    const Float8 inverse = Float8(1) / sqrt(distance2);
    const Vec3<Float8> toward = inverse * to_centre;
    Float8 trace(0);
    Float8 along(0);
    for (std::size_t k = 0; k < 3; ++k) {
        const Float8 diagonal = Float8::load(moments.spread[k]);
        const Float8 mixed = Float8::load(moments.spread[3 + k]);
        trace = trace + diagonal;
        along = along + diagonal * square(toward[k]) +
                Float8(2) * mixed * toward[(k + 1) % 3] * toward[(k + 2) % 3];
    }
    return (dot(load(moments.area), toward) + (trace - Float8(3) * along) * inverse) *
           square(inverse);
}

[[gnu::flatten]] inline double total_solid_angle(const Bvh& bvh, const Moments* moments,
                                                 const Point& p, float remoteness) {
    if (bvh.size == 0) return 0;
    const auto local = vec_cast<Float8>(vec_cast<float>(bvh.frame.to_local_within(p, 0x1p40)));
    double total = 0;

    const auto open = [&](Child index) {
        const Node& node = bvh.nodes[index];
        const Vec3<Float8> to_centre = load(node.centre) - local;
        // The floor keeps the rounding of `local` small beside the distance.
        const Float8 near2 =
            max(norm2(load(node.half_size)), Float8(0x1p-30F)) * Float8(square(remoteness));
        const Float8 distance2 = norm2(to_centre);
        const unsigned far = (distance2 > near2).bits() & node.used_lanes;
        total += sum_of(far_solid_angle(moments[index], to_centre, max(distance2, near2)), far);
        return ~far;
    };
    search_in_order(bvh, open, [&](std::size_t packet) {
        const auto to_corner = [&](std::size_t which) {
            return Double4(bvh.frame.scale) *
                   (load_corner<Shape::triangle>(bvh, packet, which) - vec_cast<Double4>(p));
        };
        total +=
            sum_of(solid_angle(to_corner(0), to_corner(1), to_corner(2)), used_lanes(bvh, packet));
        return true;
    });
    return total;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
