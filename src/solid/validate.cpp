#include "solid/validate.hpp"

#include <algorithm>

namespace gts_bbox {
namespace {

using std::ranges::all_of;

bool is_mended_sound(const SolidData& solid, const Bvh& given) {
    return all_of(solid.sliver_faces, [&](Id id) { return id < given.size; }) &&
           (solid.mended.size == 0 ||
            (given.size > 0 && solid.mended.size == given.size + solid.sliver_faces.size()));
}

bool are_rims_sound(const Rims& rims) {
    return all_of(rims.stretches, [&](const Stretch& own) {
        const auto next = static_cast<std::size_t>(&own - rims.stretches.begin()) + 1;
        return own.first_lanes < own.end_lanes && own.end_lanes <= rims.lanes.size() &&
               (own.second_half == 0 ||
                (own.second_half > next && own.second_half < rims.stretches.size()));
    });
}

bool are_layers_sound(const SolidData& solid) {
    const auto has_its_rim = [&](const Layer& layer) {
        return !layer.is_open() || layer.rim < solid.rims.stretches.size();
    };
    const auto is_open = [&](std::uint32_t layer) {
        return layer < solid.layers.size() && solid.layers[layer].is_open();
    };
    return all_of(solid.layers, has_its_rim) && all_of(solid.open_layers, is_open) &&
           solid.open_layers.size() == solid.open_boxes.size;
}

bool are_roles_sound(const SolidData& solid, const Bvh& given) {
    const auto is_a_count = [&](std::int64_t weight) {
        return std::abs(weight) <= static_cast<std::int64_t>(given.size);
    };
    const auto is_a_share = [&](const Share& share) {
        return share.layer < solid.layers.size() && is_a_count(share.weight);
    };
    const auto is_a_role = [&](const Role& role) {
        return role.first_share <= role.end_share && role.end_share <= solid.shares.size() &&
               is_a_count(role.facing) && is_a_count(role.normal) && role.is_fin < 2;
    };
    return all_of(solid.shares, is_a_share) && all_of(solid.roles, is_a_role) &&
           (solid.plain_facing == 1 || solid.plain_facing == -1);
}

bool has_each_face_a_role(const SolidData& solid, const Bvh& given) {
    if (solid.role_of.empty())
        return solid.mended.size == 0 && (given.size == 0 || !solid.layers.empty());
    return solid.role_of.size() == (solid.mended.size > 0 ? solid.mended : given).ids.size() &&
           all_of(solid.role_of,
                  [&](std::int64_t code) { return std::abs(code) <= std::ssize(solid.roles); });
}

}  // namespace

const char* first_fault_in(const SolidData& solid, const Bvh& given) {
    if (given.shape != Shape::triangle) return "it is not made of triangles";
    if (solid.findings.assumption > Assumption::holes) return "its assumption is unknown";
    if (!is_mended_sound(solid, given)) return "the mended triangles are not the given ones";
    if (!are_rims_sound(solid.rims)) return "a stretch of a rim lacks its parts";
    if (!are_layers_sound(solid)) return "an open layer lacks its rim or its box";
    if (!are_roles_sound(solid, given)) return "a role counts in no layer, or too often";
    if (!has_each_face_a_role(solid, given)) return "a face has no role";
    return nullptr;
}

const char* first_fault_in(const SurfaceData& surface, const Bvh& given) {
    if (surface.facets.size() != surface.tree.size) return "a triangle of the surface has no face";
    const auto is_sound = [&](const Facet& facet) {
        return facet.face < given.ids.size() && !given.is_padding(facet.face) &&
               std::abs(facet.facing) <= 1;
    };
    return all_of(surface.facets, is_sound) ? nullptr : "a facet is on no given face";
}

}  // namespace gts_bbox
