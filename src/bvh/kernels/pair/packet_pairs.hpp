// Which primitives of two packets may be near each other.
#pragma once

#include "bvh/kernels/box/local_box.hpp"
#include "bvh/kernels/pair/hull.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The primitives of a packet as triangles, which are degenerate for other shapes.
struct PacketCorners {
    std::array<Vec3<Double4>, 3> corners;

    PacketCorners(const Bvh& bvh, std::size_t packet, const Pose* pose) {
        const std::size_t count = corner_count(bvh.shape);
        for (std::size_t which = 0; which < 3; ++which) {
            corners[which] = load(bvh.corners[packet * count + std::min(which, count - 1)].xyz);
            if (pose != nullptr) corners[which] = pose->move(corners[which]);
        }
    }

    [[nodiscard]] PacketBoxes boxes() const {
        return PacketBoxes::around(3, [&](std::size_t which) { return corners[which]; });
    }
};

/// Rows of a packet in memory, from which single lanes are cheap to take.
class StoredLanes {
public:
    explicit StoredLanes(const Vec3<Double4>& value) {
        for (std::size_t k = 0; k < 3; ++k) value[k].store(xyz_[k]);
    }

    Point operator[](std::size_t lane) const {
        return {xyz_[0][lane], xyz_[1][lane], xyz_[2][lane]};
    }

private:
    double xyz_[3][packet_width];
};

/// A lower bound on the distance from a packet to each child of a far smaller node, which `mover`
/// moves and whose middle is then at `middle`. The packet's own hull would be too coarse to tell
/// them apart.
[[gnu::noinline, gnu::flatten]] inline Double8 gap_from_packet(const PacketCorners& packet,
                                                               const Hull<Double8>& children,
                                                               const Mover& mover,
                                                               const Point& middle) {
    const auto& [a, b, c] = packet.corners;
    const Vec3<Double4> from_a = vec_cast<Double4>(middle) - a;
    const Projection<Double4> foot = project_on_triangle(vec_cast<Double4>(middle), a, b, c);
    const Vec3<Double4> away = from_a - foot.u * (b - a) - foot.v * (c - a);
    const Vec3<Double4> axis =
        Double4(1) / sqrt(fused_norm2(away) + Double4(derived::least_square)) * away;
    const Double4 to_middle = fused_dot(axis, from_a) -
                              max(max(fused_dot(axis, b - a), fused_dot(axis, c - a)), Double4(0));
    const StoredLanes axes(axis);
    const Vec3<Double8> from_middle =
        mover.pose.move(children.box.centre) - vec_cast<Double8>(middle);
    Double8 gap(no_limit);
    for (std::size_t lane = 0; lane < packet_width; ++lane) {
        const Double8 reach = children.reach(vec_cast<Double8>(-1.0 * axes[lane]), mover);
        gap = min(gap, Double8(to_middle[lane]) +
                           fused_dot(vec_cast<Double8>(axes[lane]), from_middle) - reach);
    }
    return gap;
}

/// The lanes in which neither triangle's normal, nor the line between their centroids, shows a
/// distance beyond `limit`.
[[gnu::noinline, gnu::flatten]] inline unsigned lanes_within(const PacketCorners& packet,
                                                             const Triangle& other, double limit,
                                                             unsigned lanes) {
    using Vector = Vec3<Double4>;
    const Vector& origin = packet.corners[0];
    const std::array own{packet.corners[1] - origin, packet.corners[2] - origin};
    const std::array theirs{vec_cast<Double4>(other[0]) - origin,
                            vec_cast<Double4>(other[1]) - origin,
                            vec_cast<Double4>(other[2]) - origin};
    const Double4 size = max_norm(max(max(abs(own[0]), abs(own[1])),
                                      max(max(abs(theirs[0]), abs(theirs[1])), abs(theirs[2]))));
    const Double4 needed = Double4(limit * (1 + derived::long_test_error) + derived::least_length) +
                           Double4(derived::triangle_gap_error) * size;
    const auto try_axis = [&](const Vector& direction) {
        const Vector axis =
            Double4(1) / (max_norm(direction) + Double4(derived::least_square)) * direction;
        const auto on = [&](const Vector& v) { return fused_dot(v, axis); };
        const Double4 own_low = min(min(on(own[0]), on(own[1])), Double4(0));
        const Double4 own_high = max(max(on(own[0]), on(own[1])), Double4(0));
        const Double4 gap = max(min(min(on(theirs[0]), on(theirs[1])), on(theirs[2])) - own_high,
                                own_low - max(max(on(theirs[0]), on(theirs[1])), on(theirs[2])));
        lanes &=
            (gap <= needed * sqrt(fused_norm2(axis) + Double4(derived::least_axis_square))).bits();
        return lanes != 0;
    };
    if (try_axis(theirs[0] + theirs[1] + theirs[2] - own[0] - own[1]) &&
        try_axis(cross(own[0], own[1]))) {
        try_axis(vec_cast<Double4>(vector_area(other)));
    }
    return lanes;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
