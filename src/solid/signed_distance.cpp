#include "solid/signed_distance.hpp"

#include "bvh/query/nearest.hpp"
#include "bvh/walk.hpp"
#include "geometry/solid_angle.hpp"
#include "solid/field/crossings.hpp"
#include "solid/surface/contacts.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

/// The angle that a triangle takes up around one of its points.
double angle_around(const Triangle& t, const Point& weights) {
    const auto corners = std::ranges::count_if(
        weights, [](double weight) { return weight > chosen::negligible_weight; });
    if (corners > 1) return (corners == 2 ? 1 : 2) * std::numbers::pi;
    const std::size_t i = largest_axis(weights);
    const Point u = unit_vector(t[(i + 1) % 3] - t[i]);
    const Point v = unit_vector(t[(i + 2) % 3] - t[i]);
    return portable_atan2(norm(cross(u, v)), dot(u, v));
}

}  // namespace

Point NormalSign::normal_at(Slot slot) const {
    const Triangle t = solid_.walls().triangle(slot);
    if (solid_.walls().ids[slot] >= solid_.given().size || is_degenerate(t)) return {};
    return sign(solid_.role(slot).normal) * unit_normal(t);
}

// After Baerentzen and Aanaes, "Signed Distance Computation Using the Angle Weighted Pseudonormal"
// (2005).
Side NormalSign::side_of(const Point& p, const Match& nearest) const {
    const Bvh& walls = solid_.walls();
    if (walls.size == 0 || equals_solid()) return solid_.side_of(p);
    const Match found =
        nearest.is_found() && &walls == &solid_.given() ? nearest : closest(walls, {p, no_limit});
    const double rounding =
        measured::distance_error * magnitude(walls.box(found.slot)) + derived::least_length;
    if ((solid_.data().has_moved != 0 || found.value <= 4 * rounding) &&
        is_on_surface(Posed(solid_.given()), p))
        return Side::surface;
    const Foot foot = foot_on(walls, found.slot, p);
    int side = 0;
    if (std::ranges::min(foot.barycentric) > chosen::negligible_weight)
        side = sign(solid_.role(found.slot).normal) * orientation(walls.triangle(found.slot), p);
    if (side == 0) {
        std::vector<std::pair<Id, double>> terms;
        kernels().visit_near(walls, {foot.point, rounding}, [&](Match match) {
            const double angle = angle_around(walls.triangle(match.slot),
                                              foot_on(walls, match.slot, foot.point).barycentric);
            terms.emplace_back(match.id, angle * dot(p - foot.point, normal_at(match.slot)));
            return Match::none(rounding);
        });
        // In order of id, so that the sum does not depend on the tree.
        std::ranges::sort(terms);
        double sum = 0;
        for (const auto& term : terms) sum += term.second;
        side = sign(sum);
    }
    return side == 0 ? solid_.side_of(p) : side < 0 ? Side::inside : Side::outside;
}

bool NormalSign::equals_solid() const {
    return equals_solid_.get([&] {
        const SolidData& data = solid_.data();
        const auto faces_outward = [](const Role& role) { return role.normal == role.facing; };
        return std::make_unique<bool>(
            data.findings.shells == 1 && data.findings.assumption == Assumption::none &&
            data.mended.size == 0 && data.findings.non_manifold_edges == 0 &&
            data.plain_facing == 1 && std::ranges::all_of(data.roles, faces_outward) &&
            Contacts(solid_).near.item_count() == 0);
    });
}

std::unique_ptr<std::vector<NormalSign::Normals>> NormalSign::bound_normals() const {
    const Bvh& bvh = solid_.walls();
    auto all = std::make_unique<std::vector<Normals>>(bvh.nodes.size());
    for (std::size_t index = 0; index < bvh.nodes.size(); ++index) {
        spend(node_width);
        const Node& node = bvh.nodes[index];
        (*all)[index].fill(Box3::empty());
        for (std::size_t lane = 0; lane < node.child_count(); ++lane) {
            Box3& own = (*all)[index][lane];
            if (const Child child = node.children[lane]; is_leaf(child)) {
                for (const Slot slot : bvh.slots_under(child)) own.widen(normal_at(slot));
            } else {
                for (const Box3& below : (*all)[child]) own.widen(below);
            }
        }
    }
    return all;
}

// A pseudonormal is a positive sum of the normals of faces that are all nearest.
std::optional<Side> NormalSign::side_of_all(const Box3& box, double reach) const {
    const Bvh& bvh = solid_.walls();
    const std::vector<Normals>& normals = normals_.get([&] { return bound_normals(); });
    const double rounding = derived::normal_side_error * (magnitude(box) + magnitude(bvh.bounds));
    // The least and the greatest of dot(p - x, n), for p in the box and x in `where`.
    const auto side_from = [&](const Box3& where, const Box3& normal) {
        double least = 0;
        double most = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const double low = box.low[k] - where.high[k];
            const double high = box.high[k] - where.low[k];
            const auto [a, b] = std::minmax({low * normal.low[k], low * normal.high[k],
                                             high * normal.low[k], high * normal.high[k]});
            least += a;
            most += b;
        }
        return int{least > rounding} - int{most < -rounding};
    };
    int side = 0;
    const auto agrees = [&](int other) {
        return other != 0 && other == (side = side == 0 ? other : side);
    };
    const auto is_in_reach = [&](const Box3& where) {
        return norm2(gap_between(where, box)) <= square(reach + rounding);
    };
    const auto may_differ = [&](const Branch& branch) {
        const Box3 where = box_at(bvh, branch.place);
        const Box3& normal = normals[branch.place / node_width][branch.place % node_width];
        return is_in_reach(where) && (side == 0 || side_from(where, normal) != side);
    };
    const bool do_all_agree = walk(bvh, may_differ, [&](Slot slot) {
        if (!is_in_reach(bvh.box(slot))) return true;
        const Point corner = bvh.corner(slot, 0);
        const Point normal = normal_at(slot);
        return agrees(side_from({corner, corner}, {normal, normal}));
    });
    if (!do_all_agree || side == 0) return {};
    return side < 0 ? Side::inside : Side::outside;
}

}  // namespace gts_bbox
