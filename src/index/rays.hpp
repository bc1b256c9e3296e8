#pragma once

#include "geometry/ray.hpp"
#include "index/call.hpp"

namespace gts_bbox {

inline bool is_usable(const Ray& ray) {
    return is_in_range(ray.origin) && is_in_range(ray.head) && !std::isnan(ray.t_max);
}

void check_t_range(double t_min, double t_max);

/// The caller's rays, and the options of their call.
class RayRows {
public:
    RayRows(const GtsBBRays* rays, const GtsBBOptions* options, unsigned honoured);

    [[nodiscard]] std::size_t count() const { return origins_.count; }
    [[nodiscard]] const Call& call() const { return call_; }

    Ray operator[](std::size_t row) const {
        const Point origin = origins_.points[row];
        const Point tail = rays_.form == GTS_BB_END_POINTS ? origin : Point{};
        return {origin, tail, targets_.points[row], rays_.t_min, call_.limit(row, rays_.t_max)};
    }

    [[nodiscard]] int culled_facing() const {
        const std::int32_t cull = call_.options().cull;
        return static_cast<int>(cull == GTS_BB_CULL_FRONT) -
               static_cast<int>(cull == GTS_BB_CULL_BACK);
    }

private:
    const GtsBBRays& rays_;
    PointRows origins_;
    PointRows targets_;
    Call call_;
};

}  // namespace gts_bbox
