#include "bvh/extent.hpp"

#include "bvh/kernels/precise.hpp"
#include "geometry/pose.hpp"

namespace gts_bbox {

using namespace baseline;

Box3 box_at(const Bvh& bvh, Place place) {
    const auto [centre, half_size] =
        aligned_boxes(bvh, bvh.nodes[place / node_width], {}, OneChild{place % node_width});
    const double rounding = derived::side_error * (max_norm(centre) + max_norm(half_size));
    return grown({centre - half_size, centre + half_size}, rounding);
}

Extent::Extent(const Bvh& bvh, Place place)
    : centre(centre_of(bvh.bounds)),
      half_size(0.5 * (bvh.bounds.high - bvh.bounds.low)),
      axes(Pose::identity().rows),
      turned_half_size_(half_size) {
    if (place == no_place) return;
    const Node& node = bvh.nodes[place / node_width];
    const OneChild read{place % node_width};
    const AlignedBox<double> box = aligned_boxes(bvh, node, {}, read);
    centre = box.centre;
    turned_half_size_ = half_size = box.half_size;
    if (has_oriented_boxes(bvh.shape) && node.has_precise_bounds()) {
        const OrientedBox<double> oriented = oriented_boxes(bvh, node, read);
        axes = oriented.axes;
        offset_ = oriented.offset;
        turned_half_size_ = oriented.half_size;
        return;
    }
    Point along{};
    along[largest_axis(half_size)] = 1;
    const Disc<double> disc =
        bvh.shape == Shape::triangle ? discs(bvh, node, read) : Disc<double>{};
    if (const Point across = cross(disc.normal, along); norm2(across) > tuned::least_sine_squared) {
        const Point normal = (1 / norm(disc.normal)) * disc.normal;
        axes[1] = (1 / norm(across)) * across;
        axes = {cross(axes[1], normal), axes[1], normal};
        offset_[2] = disc.offset;
        const auto on = [&](const Point& axis) {
            return min(dot(abs(axis), half_size), disc.radius);
        };
        turned_half_size_ = {on(axes[0]), on(axes[1]), disc.half_thickness};
    } else {
        const auto longest = static_cast<std::ptrdiff_t>(largest_axis(half_size));
        std::rotate(axes.begin(), axes.begin() + longest, axes.end());
        std::rotate(turned_half_size_.begin(), turned_half_size_.begin() + longest,
                    turned_half_size_.end());
    }
}

double Extent::girth() const {
    const auto [length, width, thickness] =
        static_cast<const std::array<double, 3>&>(turned_half_size_);
    return min(length, 4 * (width + thickness)) + width + thickness;
}

}  // namespace gts_bbox
