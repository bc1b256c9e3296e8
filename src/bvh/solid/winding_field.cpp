#include "bvh/solid/winding_field.hpp"

#include <numbers>

#include "bvh/solid/moments.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {
namespace {

/// A subtree is summarised from this many times its radius away.
constexpr float usual_remoteness = 3;
/// An inside test starts rougher, and is repeated more carefully while it is this near 1/2.
constexpr std::array<std::pair<float, double>, 3> remoteness_and_doubt{
    {{2, 0.1}, {4, 0.01}, {12, 0}}};

AxisRay shortest_way_out(const Point& p, const Box3& bounds) {
    const Point back = p - bounds.low;
    const Point forth = bounds.high - p;
    // In arithmetic, since branches here would be coin tosses.
    const Point room = min(back, forth);
    const double least = min(min(room[0], room[1]), room[2]);
    const std::size_t axis = std::size_t{room[0] > least} * (1 + std::size_t{room[1] > least});
    return {p, axis, 2 * int{forth[axis] < back[axis]} - 1};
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

WindingField::Crossings WindingField::crossings(const AxisRay& ray) const {
    Crossings found;
    mesh_.visit_near(ray.box(), [&](Slot slot) {
        Triangle triangle = mesh_.bvh.triangle(slot);
        found.is_on_surface = intersects(triangle, ray.origin);
        if (mesh_.widest_crack > 0) {
            triangle = mesh_.triangle(slot);
            found.is_on_mended_surface |=
                mesh_.weight(slot) != 0 && intersects(triangle, ray.origin);
        }
        if (const int facing = crossing(triangle, ray); facing != 0)
            found.sum += facing * mesh_.weight(slot);
        return !found.is_on_surface;
    });
    return found;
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
        if (const Crossings found = crossings(ray); !found.is_on_surface)
            return found.sum + boundary_.share(ray);
    }
    return approximately_at(p, usual_remoteness);
}

Side WindingField::side_by_crossings_above(const Point& p, int sum) const {
    constexpr double tolerance = 0.25;
    const double roughly = sum + boundary_.rough_share({p, 2}, tolerance);
    return side_for(from_one_half(roughly) > tolerance ? roughly : sum + boundary_.share({p, 2}));
}

Side WindingField::side_of(const Point& p) const {
    if (is_watertight() && !overlaps({p, p}, mesh_.bvh.bounds)) return Side::outside;
    if (is_watertight() || boundary_.is_short()) {
        const Crossings found =
            crossings(is_watertight() ? shortest_way_out(p, mesh_.bvh.bounds) : AxisRay{p, 2});
        if (found.is_on_surface) return Side::surface;
        if (found.is_on_mended_surface) return Side::inside;
        return is_watertight() ? side_by_crossings(found.sum)
                               : side_by_crossings_above(p, found.sum);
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
