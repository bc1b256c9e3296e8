// The output arrays of the queries that have several. An index has no `parts`.
#pragma once

#include "contact/part_queries.hpp"
#include "contact/penetration.hpp"
#include "index/batch.hpp"

namespace gts_bbox {

struct ClosestOutputs {
    double* distances;
    std::int64_t* ids;
    double* points;
    double* barycentric;
    std::int64_t* parts = nullptr;

    [[nodiscard]] bool needs_foot() const { return points != nullptr || barycentric != nullptr; }

    /// If the match is found, its foot must follow.
    void write(std::size_t row, const Match& match, const Part* part = nullptr) const {
        write_match(distances, ids, row, match);
        if (parts != nullptr) parts[row] = match.is_found() ? part->id : -1;
        if (!match.is_found()) write(row, Foot{0, no_point, no_point});
    }
    void write(std::size_t row, const Foot& foot) const {
        write_row(points, row, foot.point);
        write_row(barycentric, row, foot.barycentric);
    }
};

struct HitOutputs {
    double* t;
    std::int64_t* ids;
    double* barycentric;
    double* normals = nullptr;
    std::int64_t* parts = nullptr;

    /// An unusable row has no ray.
    void write(std::size_t row, const Ray* ray, const FirstHit& first, const Part* part) const {
        const bool is_hit = ray != nullptr && first.match.is_found();
        write_match(t, ids, row, ray == nullptr ? invalid_row : first.match);
        if (parts != nullptr) parts[row] = is_hit ? part->id : -1;
        if (barycentric == nullptr && normals == nullptr) return;
        if (is_hit) return write_place(row, *ray, first, *part);
        write_row(barycentric, row, no_point);
        write_row(normals, row, no_point);
    }

    /// Apart, so that `write` is short enough to join its caller's loop.
    [[gnu::noinline]] void write_place(std::size_t row, const Ray& ray, const FirstHit& first,
                                       const Part& part) const {
        const Triangle face = part.posed.triangle(first.match.slot);
        if (barycentric != nullptr)
            write_row(barycentric, row, barycentric_of(ray, face, first.hit));
        if (normals != nullptr) write_row(normals, row, unit_normal(face));
    }
};

struct ContactOutputs {
    double* values;
    std::int64_t* ids;
    std::int64_t* other_ids;
    double* points;
    double* other_points;
    std::int64_t* parts = nullptr;

    [[nodiscard]] bool needs_pair() const {
        return ids != nullptr || other_ids != nullptr || points != nullptr ||
               other_points != nullptr;
    }
    void write(std::size_t row, const Contact& contact) const {
        write_row(values, row, contact.value);
        write_row(ids, row, contact.id);
        write_row(other_ids, row, contact.other_id);
        write_row(points, row, contact.point);
        write_row(other_points, row, contact.other_point);
        write_row(parts, row, contact.part);
    }
};

inline void write_depth(double* lower, double* upper, double* points, std::size_t row,
                        const Penetration& found) {
    write_row(lower, row, found.lower);
    write_row(upper, row, found.upper);
    write_row(points, row, found.point.value_or(no_point));
}

}  // namespace gts_bbox
