// The index API's queries of one point or ray, which have no batch to set up.
#include "index/outputs.hpp"
#include "index/rays.hpp"
#include "index/searched.hpp"

using namespace gts_bbox;

namespace {

/// If there is a `surface`, the tree is its own, and the distance has a sign.
void find_closest(const Bvh& bvh, const Surface* surface, const Point& p, double max_distance,
                  const ClosestOutputs& out) {
    check_not_negative(max_distance, "max_distance");
    if (!is_in_range(p)) return out.write(0, invalid_row);
    Match match = closest(bvh, {p, max_distance});
    if (surface != nullptr)
        match = {with_sign(match.value, surface->side_of(p)), surface->face_id(match), match.slot};
    out.write(0, match);
    if (!match.is_found() || !out.needs_foot()) return;
    const Foot foot = foot_on(bvh, match.slot, p);
    out.write(0, surface == nullptr ? foot : surface->foot_on_face(match.slot, foot));
}

void find_first_hit(const Part& part, const Ray& ray, const HitOutputs& out) {
    check_t_range(ray.t_min, ray.t_max);
    const Ray* usable = is_usable(ray) ? &ray : nullptr;
    FirstHit first;
    if (usable != nullptr) first_hits(part.posed.bvh(), nullptr, {{usable, 1}}, &first);
    out.write(0, usable, first, &part);
}

}  // namespace

GtsBBStatus gts_bb_index_closest_one(const GtsBBIndex* index, double x, double y, double z,
                                     double max_distance, double* distance, int64_t* id,
                                     double* point, double* barycentric) {
    return guarded(__func__, [&] {
        find_closest(required(index, "index").bvh(), nullptr, {x, y, z}, max_distance,
                     {distance, id, point, barycentric});
    });
}

GtsBBStatus gts_bb_index_signed_distance_one(const GtsBBIndex* index, double x, double y, double z,
                                             double max_distance, double* distance, int64_t* id,
                                             double* point, double* barycentric) {
    return guarded(__func__, [&] {
        const Surface& surface = required(index, "index").surface();
        find_closest(surface.tree(), &surface, {x, y, z}, max_distance,
                     {distance, id, point, barycentric});
    });
}

GtsBBStatus gts_bb_index_contains_one(const GtsBBIndex* index, double x, double y, double z,
                                      uint8_t* inside) {
    return guarded(__func__, [&] {
        const Solid& solid = required(index, "index").solid();
        write_row(inside, 0,
                  is_in_range(Point{x, y, z}) && solid.side_of({x, y, z}) != Side::outside);
    });
}

GtsBBStatus gts_bb_index_winding_number_one(const GtsBBIndex* index, double x, double y, double z,
                                            double* winding) {
    return guarded(__func__, [&] {
        const WindingNumber& field = required(index, "index").mesh().winding_number();
        write_row(winding, 0, is_in_range(Point{x, y, z}) ? field.at({x, y, z}) : not_a_number);
    });
}

GtsBBStatus gts_bb_index_raycast_one(const GtsBBIndex* index, double x, double y, double z,
                                     double dx, double dy, double dz, double t_min, double t_max,
                                     double* t, int64_t* id, double* barycentric) {
    const Ray ray{{x, y, z}, {}, {dx, dy, dz}, t_min, t_max};
    return guarded(__func__, [&] {
        find_first_hit(searched_by(index, Needs::triangles), ray, {t, id, barycentric});
    });
}

GtsBBStatus gts_bb_index_raycast_any_one(const GtsBBIndex* index, double x, double y, double z,
                                         double dx, double dy, double dz, double t_min,
                                         double t_max, uint8_t* hit) {
    const Ray ray{{x, y, z}, {}, {dx, dy, dz}, t_min, t_max};
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        check_t_range(t_min, t_max);
        bool is_hit = false;
        if (is_usable(ray)) any_hits(bvh, nullptr, {{&ray, 1}}, &is_hit);
        write_row(hit, 0, is_hit);
    });
}
