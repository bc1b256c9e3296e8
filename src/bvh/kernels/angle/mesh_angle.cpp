// The solid angle of a mesh: near triangles one by one, and far subtrees by the first three terms
// of the expansion in Barill et al., "Fast Winding Numbers for Soups and Clouds" (2018).
#include "bvh/kernels/traverse/in_order.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

inline Float8 far_solid_angle(const Moments& moments, const Vec3<Float8>& to_centre,
                              Float8 distance2) {
    const Float8 inverse = Float8(1) / sqrt(distance2);
    const Vec3<Float8> toward = inverse * to_centre;
    const auto coefficient = [&](std::size_t i) { return Float8::load(moments.forms[i]); };
    const Float8 linear = dot(toward, {coefficient(0), coefficient(1), coefficient(2)});
    return (linear +
            (quadratic_at(toward, coefficient, 3) + cubic_at(toward, coefficient, 9) * inverse) *
                inverse) *
           square(inverse);
}

[[gnu::flatten]] double mesh_angle(const Bvh& bvh, const Moments* moments, const Point& p,
                                   float remoteness) {
    if (bvh.size == 0 || max_norm(bvh.frame.to_local(p)) > derived::farthest_for_angles) return 0;
    Float8 far_total(0);
    Double4 near_total(0);

    const auto open = [&](Child index) {
        const Moments& own = moments[index];
        const Point limit = derived::farthest_for_moments * Point{1, 1, 1};
        const Point local = min(max(own.scale * (p - own.origin), -1.0 * limit), limit);
        const Vec3<Float8> to_centre = load(own.centre) - vec_cast<Float8>(vec_cast<float>(local));
        const Float8 near2 = square(Float8::load(own.radius) * Float8(remoteness));
        const Float8 distance2 = norm2(to_centre);
        const auto is_far = distance2 > near2;
        far_total =
            far_total +
            select(is_far, far_solid_angle(own, to_centre, max(distance2, near2)), Float8(0));
        return ~is_far.bits();
    };
    search_in_order(bvh, open, [&](std::size_t packet) {
        const auto to_corner = [&](std::size_t which) {
            return Double4(bvh.frame.scale) *
                   (load_corner<Shape::triangle>(bvh, packet, which) - vec_cast<Double4>(p));
        };
        const auto weight = Double4::generate([&](std::size_t lane) {
            return static_cast<int>(!bvh.is_padding(slot_of(packet, lane)));
        });
        const auto atan2 = [](Double4 y, Double4 x) { return rough_atan2(y, x); };
        near_total =
            near_total + weight * solid_angle(to_corner(0), to_corner(1), to_corner(2), atan2);
        return true;
    });
    return sum_of_lanes(far_total)[0] + sum_of_lanes(near_total)[0];
}

}  // namespace gts_bbox::GTS_BBOX_ISA
