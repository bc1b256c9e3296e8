#include "bvh/solid/winding_field.hpp"

#include <numbers>

#include "bvh/solid/moments.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {
namespace {

/// A subtree is summarised from this many times its radius away.
constexpr float usual_remoteness = 5;
/// An inside test starts rougher, and is repeated more carefully while it is this near 1/2.
constexpr std::array<std::pair<float, double>, 3> remoteness_and_doubt{
    {{2.5, 0.1}, {6, 0.01}, {16, 0}}};

AxisRay shortest_way_out(const Point& p, const Box3& bounds) {
    const Point back = p - bounds.low;
    const Point forth = bounds.high - p;
    const std::size_t axis = largest_axis(-1.0 * min(back, forth));
    return {p, axis, forth[axis] < back[axis] ? 1 : -1};
}

Side side_for(double winding) {
    return abs(winding) > 0.5 ? Side::inside : Side::outside;
}

double from_one_half(double winding) {
    return abs(abs(winding) - 0.5);
}

}  // namespace

WindingField::WindingField(const WeightedMesh& mesh, std::span<const BoundaryEdge> boundary)
    : mesh_(mesh), boundary_(mesh.bvh, boundary) {}

std::optional<int> WindingField::crossings(const AxisRay& ray) const {
    if (!overlaps({ray.origin, ray.origin}, mesh_.bvh.bounds)) return 0;
    int sum = 0;
    bool is_on = false;
    mesh_.visit_near(ray.box(), [&](Slot slot) {
        const Triangle given = mesh_.bvh.triangle(slot);
        const int facing =
            mesh_.widest_crack == 0 ? crossing(given, ray) : crossing(mesh_.triangle(slot), ray);
        sum += facing == 0 ? 0 : facing * mesh_.weight(slot);
        is_on = intersects(given, ray.origin);
        return !is_on;
    });
    return is_on ? std::nullopt : std::optional(sum);
}

bool WindingField::is_on_surface(const Point& p) const {
    bool is_on = false;
    mesh_.visit_near({p, p},
                     [&](Slot slot) { return !(is_on = intersects(mesh_.bvh.triangle(slot), p)); });
    return is_on;
}

double WindingField::approximately_at(const Point& p, float remoteness) const {
    const Buffer<Moments>& moments = moments_.get(
        [&] { return std::make_unique<Buffer<Moments>>(moments_of(mesh_.bvh, mesh_.weights)); });
    return kernels().solid_angle(mesh_.bvh, moments.begin(), mesh_.weights, p, remoteness) /
           (4 * std::numbers::pi);
}

double WindingField::at(const Point& p) const {
    if (boundary_.is_short()) {
        const AxisRay ray = shortest_way_out(p, mesh_.bvh.bounds);
        if (const std::optional<int> sum = crossings(ray)) return *sum + boundary_.share(ray);
    }
    return approximately_at(p, usual_remoteness);
}

std::optional<Side> WindingField::side_by_ray(const AxisRay& ray, int sum) const {
    for (const double tolerance : {0.25, 0.0}) {
        const double winding = sum + boundary_.rough_share(ray, tolerance);
        if (from_one_half(winding) > tolerance + 1e-6) return side_for(winding);
    }
    return {};
}

Side WindingField::side_of(const Point& p) const {
    if (is_watertight() || boundary_.is_short()) {
        const AxisRay ray = shortest_way_out(p, mesh_.bvh.bounds);
        const std::optional<int> sum = crossings(ray);
        if (!sum) return Side::surface;
        if (is_watertight()) return side_by_crossings(*sum);
        const std::optional<Side> side = side_by_ray(ray, *sum);
        return side ? *side : side_for(*sum + boundary_.share(ray));
    }
    if (is_on_surface(p)) return Side::surface;
    double winding = 0;
    for (const auto& [remoteness, doubt] : remoteness_and_doubt) {
        winding = approximately_at(p, remoteness);
        if (from_one_half(winding) > doubt) break;
    }
    return side_for(winding);
}

std::size_t WindingField::bytes() const {
    const Buffer<Moments>* moments = moments_.peek();
    return boundary_.bytes() + (moments == nullptr ? 0 : moments->bytes());
}

}  // namespace gts_bbox
