// The output arrays that an index and a scene have in common.
#pragma once

#include "bvh/query/nearest.hpp"
#include "bvh/query/raycast.hpp"
#include "contact/collision.hpp"
#include "contact/sweep.hpp"
#include "index/batch.hpp"

namespace gts_bbox {

struct ClosestOutputs {
    double* distances;
    std::int64_t* ids;
    double* points;
    double* barycentric;

    /// `corners()` gives the primitive that was found.
    template <class Corners>
    void write(std::size_t row, const Match& match, Shape shape, const Point& p,
               Corners corners) const {
        write_match(distances, ids, row, match);
        if (points == nullptr && barycentric == nullptr) return;
        const Foot foot =
            match.is_found() ? foot_on(shape, corners(), p) : Foot{0, no_point, no_point};
        write_row(points, row, foot.point);
        write_row(barycentric, row, foot.barycentric);
    }
};

struct HitOutputs {
    double* t;
    std::int64_t* ids;
    double* barycentric;

    /// An unusable row has no ray. `corners()` gives the triangle that was hit.
    template <class Corners>
    void write(std::size_t row, const Ray* ray, const FirstHit& first, Corners corners) const {
        write_match(t, ids, row, ray == nullptr ? invalid_row : first.match);
        if (barycentric == nullptr) return;
        write_row(barycentric, row,
                  ray != nullptr && first.match.is_found()
                      ? barycentric_of(*ray, corners(), first.hit)
                      : no_point);
    }
};

/// A distance or a time, and the pair of primitives that have it.
struct Contact {
    double value = no_limit;
    std::int64_t id = -1;
    std::int64_t other_id = -1;
    Point point = no_point;
    Point other_point = no_point;
};

inline Contact contact_of(const Sweep& found, const Bvh& fixed, const Bvh& moving) {
    if (found.first == no_slot) return {};
    return {found.t, fixed.ids[found.first], moving.ids[found.second], found.points.on_first,
            found.points.on_second};
}

struct ContactOutputs {
    double* values;
    std::int64_t* ids;
    std::int64_t* other_ids;
    double* points;
    double* other_points;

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
    }
};

/// The clearance, which is 0 if one of the two has a solid that holds a part of the other.
Contact nearest_contact(const PosedSolid& first, const PosedSolid& second, ClearanceSearch search);

}  // namespace gts_bbox
