#include "solid/field/far_field.hpp"

#include <bit>
#include <numbers>

#include "bvh/build/refittable.hpp"
#include "geometry/forms.hpp"
#include "runtime/work.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

/// Some triangles. The centre and the box are in the caller's units, and the rest in the frame's.
struct Cluster {
    Point centre{};
    Box3 box = Box3::empty();
    double radius = 0;
    double size = 0;  ///< the area, whichever way it faces
    /// With a the vector area and x the place from the centre: the integrals of a.u, of (a.u)(x.u)
    /// and of (a.u)(x.u)^2, as forms in u.
    Point area{};
    Quadratic first{};
    Cubic second{};
};

Cluster cluster_of(const Triangle& t, int weight, double scale) {
    const Point area = weight * 0.5 * cross(scale * (t[1] - t[0]), scale * (t[2] - t[0]));
    const Point centre = centroid(t);
    Cluster cluster{centre, bounds_of(t), 0, norm(area), area};
    Quadratic spread{};
    for (const Point& corner : t) {
        const Point x = scale * (corner - centre);
        cluster.radius = max(cluster.radius, norm(x));
        add_product(spread, x, x);
    }
    add_product(cluster.second, spread, (1.0 / 12) * area);
    return cluster;
}

/// About their centre of area, where the first neglected terms are least.
Cluster merged(std::span<const Cluster> parts, double scale) {
    Cluster whole;
    Point shift{};
    for (const Cluster& part : parts) {
        whole.box.widen(part.box);
        whole.size += part.size;
        shift = shift + part.size * (part.centre - parts[0].centre);
    }
    whole.centre = parts[0].centre + 1 / max(whole.size, derived::least_length) * shift;
    for (const Cluster& part : parts) {
        const Point offset = scale * (part.centre - whole.centre);
        const double by_box =
            norm(scale * max(part.box.high - whole.centre, whole.centre - part.box.low));
        whole.radius = max(whole.radius, min(norm(offset) + part.radius, by_box));
        Quadratic moved = part.first;
        add_product(moved, part.area, offset);
        whole.area = whole.area + part.area;
        for (std::size_t i = 0; i < moved.size(); ++i) whole.first[i] += moved[i];
        for (std::size_t i = 0; i < part.second.size(); ++i) whole.second[i] += part.second[i];
        add_product(whole.second, part.first, offset);
        add_product(whole.second, moved, offset);
    }
    return whole;
}

class Gatherer {
public:
    Gatherer(const Bvh& bvh, Buffer<Moments>& moments) : bvh_(bvh), moments_(moments) {}

    /// Fills in the moments of all nodes under `child`.
    Cluster gather(Child child) {
        if (is_leaf(child)) return gather_packet(packet_of(child));
        spend(32);
        const Node& node = bvh_.nodes[child];
        std::vector<Cluster> parts(std::popcount(node.used_lanes));
        for (std::size_t lane = 0; lane < parts.size(); ++lane)
            parts[lane] = gather(node.children[lane]);
        const Cluster whole = merged(parts, bvh_.frame.scale);
        store(parts, whole, moments_[child]);
        return whole;
    }

private:
    [[nodiscard]] Cluster gather_packet(std::size_t packet) const {
        std::array<Cluster, packet_width> parts;
        for (unsigned lane = 0; lane < packet_width; ++lane) {
            const Slot slot = slot_of(packet, lane);
            const int weight = bvh_.is_padding(slot) ? 0 : 1;
            parts[lane] = cluster_of(bvh_.triangle(slot), weight, bvh_.frame.scale);
        }
        return merged(parts, bvh_.frame.scale);
    }

    /// In the node's own units, so that floats serve at any scale.
    void store(std::span<const Cluster> parts, const Cluster& whole, Moments& own) const {
        const double zoom = 1 / max(whole.radius, 1 / derived::zoomed_range);
        own = {};
        own.origin = whole.centre;
        own.scale = zoom * bvh_.frame.scale;
        std::ranges::fill(own.radius, tuned::least_cluster_radius);
        for (std::size_t lane = 0; lane < parts.size(); ++lane) {
            const Cluster& part = parts[lane];
            own.radius[lane] = max(own.radius[lane], static_cast<float>(zoom * part.radius));
            for (std::size_t k = 0; k < 3; ++k) {
                own.centre[k][lane] =
                    static_cast<float>(own.scale * (part.centre[k] - own.origin[k]));
            }
            Cubic cubic = part.second;
            add_product(cubic, squared_length, -0.1 * laplacian(part.second));
            std::size_t row = 0;
            const auto add_row = [&](double coefficient) {
                own.forms[row++][lane] = static_cast<float>(coefficient);
            };
            for (const double term : part.area) add_row(square(zoom) * term);
            for (std::size_t i = 0; i < part.first.size(); ++i) {
                add_row(square(zoom) * zoom *
                        (laplacian(part.first) / 2 * squared_length[i] - 3 * part.first[i]));
            }
            for (const double term : cubic) add_row(square(square(zoom)) * 7.5 * term);
        }
    }

    const Bvh& bvh_;
    Buffer<Moments>& moments_;
};

}  // namespace

FarField::FarField(std::span<const Triangle> triangles)
    : bvh_(RefittableBvh::over(triangles)), moments_(bvh_.nodes.size()) {
    if (bvh_.size > 0) Gatherer(bvh_, moments_).gather(bvh_.root());
}

double FarField::at(const Point& p, float remoteness) const {
    return kernels().mesh_angle(bvh_, moments_.begin(), p, remoteness) / (4 * std::numbers::pi);
}

}  // namespace gts_bbox
