#include "bvh/solid/signed_distance.hpp"

#include <algorithm>

#include "bvh/query/nearest.hpp"
#include "geometry/predicates.hpp"
#include "geometry/solid_angle.hpp"

namespace gts_bbox {
namespace {

/// The normal at a vertex, or at the edge between two, after Baerentzen and Aanaes, "Signed
/// Distance Computation Using the Angle Weighted Pseudonormal" (2005).
Point pseudonormal(const WeightedMesh& mesh, Vertex vertex, Vertex other_end) {
    const Point position = position_of(mesh.bvh, vertex);
    std::vector<std::pair<Id, Point>> terms;
    mesh.visit_near({position, position}, [&](Slot slot) {
        const Face& face = mesh.faces[slot];
        const auto i = static_cast<std::size_t>(std::ranges::find(face, vertex) - face.begin());
        if (i == 3 || std::ranges::count(face, other_end) == 0) return true;
        const Triangle t = mesh.triangle(slot);
        const Point u = unit_vector(t[(i + 1) % 3] - t[i]);
        const Point v = unit_vector(t[(i + 2) % 3] - t[i]);
        const double angle = vertex == other_end ? portable_atan2(norm(cross(u, v)), dot(u, v)) : 1;
        terms.emplace_back(mesh.bvh.ids[slot],
                           mesh.weight(slot) * angle * unit_vector(cross(u, v)));
        return true;
    });
    // In order of id, so that the sum does not depend on the tree.
    std::ranges::sort(terms, {}, &std::pair<Id, Point>::first);
    Point sum{};
    for (const auto& term : terms) sum = sum + term.second;
    return sum;
}

/// 0 if the nearest feature has no side.
int sign_by_normal(const WeightedMesh& mesh, const Point& p, Slot slot) {
    const Foot foot = foot_on(mesh.bvh, slot, p);
    const std::size_t heaviest = largest_axis(foot.barycentric);
    std::size_t second = (heaviest + 1) % 3;
    std::size_t third = (heaviest + 2) % 3;
    if (foot.barycentric[second] < foot.barycentric[third]) std::swap(second, third);
    constexpr double negligible = 0x1p-40;
    const Face& face = mesh.faces[slot];
    if (foot.barycentric[third] <= negligible) {
        const Vertex other_end = face[foot.barycentric[second] <= negligible ? heaviest : second];
        return sign(dot(p - foot.point, pseudonormal(mesh, face[heaviest], other_end)));
    }
    // The copy that counts need not be the one with the lowest id.
    int side = mesh.weight(slot) * orientation(mesh.bvh.triangle(slot), p);
    if (mesh.weight(slot) != 0) return side;
    const Point corner = mesh.bvh.corner(slot, 0);
    mesh.visit_near({corner, corner}, [&](Slot copy) {
        if (std::ranges::is_permutation(mesh.faces[copy], face))
            side += mesh.weight(copy) * orientation(mesh.bvh.triangle(copy), p);
        return true;
    });
    return side;
}

}  // namespace

Side side_of(const Solid& solid, SignRule rule, const Point& p, const Match& nearest) {
    const WeightedMesh& mesh = solid.repaired().mesh();
    if (rule == SignRule::solid || mesh.bvh.size == 0) return solid.side_of(p);
    const Match found = nearest.is_found() ? nearest : closest(mesh.bvh, {p, no_limit});
    const bool may_touch = found.value <= 0x1p-44 * magnitude(mesh.bvh.bounds) + 0x1p-500;
    if (may_touch && solid.repaired().is_on_surface(p)) return Side::surface;
    const int side = sign_by_normal(mesh, p, found.slot);
    return side == 0 ? solid.side_of(p) : side < 0 ? Side::inside : Side::outside;
}

}  // namespace gts_bbox
