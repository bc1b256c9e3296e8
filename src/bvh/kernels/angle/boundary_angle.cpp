// The solid angle between boundary edges and the point at infinity behind a ray.
#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The direction to a vertex, as the stereographic image (x, y) / w. The ray itself is at infinity.
struct Stereographic {
    Double4 x;
    Double4 y;
    Double4 w;

    Stereographic(const double (&vertices)[3][packet_width], const AxisRay& ray, double scale) {
        const auto from_origin = [&](std::size_t step) {
            const std::size_t k = (ray.axis + step) % 3;
            return Double4::load(vertices[k]) - Double4(ray.origin[k]);
        };
        const Double4 ahead = Double4(scale * ray.direction) * from_origin(0);
        x = Double4(scale) * from_origin(1);
        y = Double4(scale) * from_origin(2);
        // A vertex on the ray's line lies where the vanishing move of the origin puts it.
        constexpr double tiny = derived::vanishing_move;
        if (const auto is_on_line = max(abs(x), abs(y)) < Double4(tiny); is_on_line.bits() != 0) {
            const Double4 size = max(abs(from_origin(1)), abs(from_origin(2)));
            const auto is_off = size > Double4(0);
            const Double4 divisor = select(is_off, size, Double4(1));
            x = select(is_on_line,
                       Double4(tiny) * select(is_off, from_origin(1) / divisor, Double4(-1)), x);
            y = select(is_on_line, Double4(tiny) * (from_origin(2) / divisor), y);
        }
        // Of two equal forms, each side takes the one that does not cancel.
        const Double4 across2 = x * x + y * y;
        const Double4 sum = sqrt(across2 + ahead * ahead) + abs(ahead);
        const auto is_ahead = ahead > Double4(0);
        w = select(is_ahead, across2, sum);
        x = select(is_ahead, sum * x, x);
        y = select(is_ahead, sum * y, y);
    }
};

[[gnu::flatten]] double boundary_angle(std::span<const EdgeLanes> edges, const AxisRay& ray,
                                       double scale) {
    const auto end_in = [](const double(&rows)[3][packet_width], unsigned lane) {
        return Point{rows[0][lane], rows[1][lane], rows[2][lane]};
    };
    if (scale * max_norm(end_in(edges[0].from, 0) - ray.origin) > derived::farthest_for_angles)
        return 0;
    Double4 total(0);
    for (const EdgeLanes& lanes : edges) {
        const Stereographic a(lanes.from, ray, scale);
        const Stereographic b(lanes.to, ray, scale);
        const Double4 cosine = a.w * b.w + a.x * b.x + a.y * b.y;
        Double4 sine = a.x * b.y - a.y * b.x;
        // Where the ray grazes an edge, this sign must be the very one that its crossings go by.
        const Double4 doubt =
            Double4(derived::short_test_error) * (abs(a.x * b.y) + abs(a.y * b.x)) +
            Double4(derived::least_square);
        if (unsigned unsure = both(abs(sine) <= doubt, cosine < Double4(0)).bits(); unsure != 0) {
            double sines[packet_width];
            sine.store(sines);
            while (unsure != 0) {
                const unsigned lane = pop_lowest(unsure);
                sines[lane] = doubt[lane] *
                              side_of_edge(end_in(lanes.from, lane), end_in(lanes.to, lane), ray);
            }
            sine = Double4::load(sines);
        }
        total = total + Double4::load(lanes.weight) * portable_atan2(sine, cosine);
    }
    spend(edges.size());
    return -2 * ray.direction * sum_of_lanes(total)[0];
}

}  // namespace gts_bbox::GTS_BBOX_ISA
