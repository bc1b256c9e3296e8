#include "bvh/build/precise_bounds.hpp"

#include "bvh/kernels/lanes.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

using baseline::Double4;
using Axes = std::array<Point, 3>;

/// Axes are chosen by about this many primitives.
constexpr std::size_t slots_sampled = 8;

/// The box of `map(corner)` over some packets.
template <class Map>
[[gnu::flatten]] Box3 bounds_of_corners(const Bvh& bvh, Bvh::Packets packets, Map map) {
    const std::size_t corners = corner_count(bvh.shape);
    Vec3<Double4> low = map(baseline::load(bvh.corners[packets.first * corners].xyz));
    Vec3<Double4> high = low;
    for (std::size_t i = packets.first * corners; i < packets.end * corners; ++i) {
        spend_in_turn(i - packets.first * corners);
        const Vec3<Double4> mapped = map(baseline::load(bvh.corners[i].xyz));
        low = min(low, mapped);
        high = max(high, mapped);
    }
    Box3 box{};
    for (std::size_t k = 0; k < 3; ++k) {
        box.low[k] = min_of_lanes(low[k])[0];
        box.high[k] = max_of_lanes(high[k])[0];
    }
    return box;
}

/// A zero vector gets `fallback`.
Point unit_or(const Point& direction, const Point& fallback) {
    if (max_norm(direction) < derived::least_length) return fallback;
    return (1 / norm(direction)) * direction;
}

/// A unit vector across the unit vector `axis`, and toward `wish` if that is well off the axis.
Point across(const Point& axis, const Point& wish) {
    Point other = cross(axis, wish);
    if (norm2(other) < tuned::least_sine_squared) {
        Point farthest{};
        farthest[largest_axis(-1.0 * abs(axis))] = 1;
        other = cross(axis, farthest);
    }
    return unit_or(cross(other, axis), {});
}

/// Any axes give a right box. These follow the long edges of slivers, or else the mean plane.
Axes fitting_axes(const Bvh& bvh, Bvh::Packets packets, double size) {
    const auto add_either_way = [](Point& sum, const Point& term) {
        sum = dot(sum, term) < 0 ? sum - term : sum + term;
    };
    const double scale = 1 / max(size, derived::least_length);
    const std::size_t slots = (packets.end - packets.first) * packet_width;
    Point edges{};
    Point area{};
    double length = 0;
    for (std::size_t i = 0; i < slots; i += slots / slots_sampled | 1) {
        const auto [a, b, c] = bvh.triangle(packets.first * packet_width + i);
        const std::array sides{scale * (b - a), scale * (c - b), scale * (a - c)};
        const Point& longest =
            sides[largest_axis({norm2(sides[0]), norm2(sides[1]), norm2(sides[2])})];
        add_either_way(edges, longest);
        add_either_way(area, cross(sides[0], sides[1]));
        length += norm(longest);
    }
    Point along = unit_or(edges, {1, 0, 0});
    Point normal = unit_or(area, {0, 0, 1});
    if (norm(edges) > 0.99 * length || area == Point{}) {
        normal = across(along, normal);
    } else {
        along = across(normal, along);
    }
    return {along, cross(normal, along), normal};
}

void set_lane(double (&rows)[3][node_width], std::size_t lane, const Point& value) {
    for (std::size_t k = 0; k < 3; ++k) rows[k][lane] = value[k];
}

}  // namespace

Box3 add_precise_bounds(Bvh& bvh, const Node& node) {
    OrientedBoxes* oriented =
        has_oriented_boxes(bvh.shape) ? &bvh.oriented_boxes.push_back({}) : nullptr;
    PreciseBoxes& aligned = bvh.precise_boxes.push_back({});
    Box3 whole = Box3::empty();
    for (std::size_t lane = 0; lane < node.child_count(); ++lane) {
        spend(8);
        const Bvh::Packets packets = bvh.packets_under(node.children[lane]);
        const Box3 box = bounds_of_corners(bvh, packets, [](const auto& corner) { return corner; });
        whole.widen(box);
        const Point centre = 0.5 * (box.low + box.high);
        const Point half_size = max(box.high - centre, centre - box.low);
        const double step = derived::long_test_error * max_norm(half_size) + derived::least_square;
        const Point allowance{step, step, step};
        set_lane(aligned.centre, lane, centre);
        set_lane(aligned.half_size, lane, half_size + allowance);
        if (oriented == nullptr) continue;

        const Axes axes = fitting_axes(bvh, packets, max_norm(half_size));
        const Box3 turned = bounds_of_corners(bvh, packets, [&](const Vec3<Double4>& corner) {
            const Vec3<Double4> from_centre = corner - vec_cast<Double4>(centre);
            const auto on = [&](std::size_t k) {
                return dot(from_centre, vec_cast<Double4>(axes[k]));
            };
            return Vec3<Double4>{on(0), on(1), on(2)};
        });
        set_lane(oriented->along, lane, axes[0]);
        set_lane(oriented->normal, lane, axes[2]);
        set_lane(oriented->offset, lane, 0.5 * (turned.low + turned.high));
        set_lane(oriented->half_size, lane, 0.5 * (turned.high - turned.low) + allowance);
    }
    return whole;
}

}  // namespace gts_bbox
