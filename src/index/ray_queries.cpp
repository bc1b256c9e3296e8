// The index API's ray queries.
#include "bvh/raycast.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

class RayRows {
public:
    explicit RayRows(const GtsBBRays* rays)
        : rays_(required(rays, "rays")),
          origins_(point_rows(&rays_.origins, "origins")),
          targets_(point_rows(&rays_.targets, "targets")) {
        if (origins_.count != targets_.count) {
            fail(GTS_BB_ERROR_ARGUMENT, "there are %zu origins, but %zu targets", origins_.count,
                 targets_.count);
        }
        if (rays_.form != GTS_BB_DIRECTIONS && rays_.form != GTS_BB_END_POINTS) {
            fail(GTS_BB_ERROR_ARGUMENT, "rays has form %d, which is not a GtsBBRayForm",
                 rays_.form);
        }
        if (!std::islessequal(rays_.t_min, rays_.t_max)) {
            fail(GTS_BB_ERROR_ARGUMENT, "t_min is %g, but must be at most t_max, which is %g",
                 rays_.t_min, rays_.t_max);
        }
    }

    [[nodiscard]] const PointRows& origins() const { return origins_; }

    /// Nothing for a row with unusable numbers.
    [[nodiscard]] std::optional<Ray> ray(const Point& origin, const Point& target) const {
        if (!is_in_range(origin) || !is_in_range(target)) return {};
        const Point tail = rays_.form == GTS_BB_END_POINTS ? origin : Point{};
        return Ray{origin, tail, target, rays_.t_min, rays_.t_max};
    }

    std::optional<Ray> operator[](std::size_t row) const {
        return ray(origins_.points[row], targets_.points[row]);
    }

    /// Calls `handle(row, ray)` for each row, from several threads.
    template <class Handle>
    void for_each(const GtsBBOptions* options, Handle handle) const {
        for_each_run(origins_, execution_from(options), [&](auto run) {
            std::array<Point, rows_per_run> targets;
            for (std::size_t i = 0; i < run.size(); ++i) targets[i] = targets_.points[run[i].row];
            for (std::size_t i = 0; i < run.size(); ++i)
                handle(run[i].row, ray(run[i].point, targets[i]));
        });
    }

private:
    const GtsBBRays& rays_;
    PointRows origins_;
    PointRows targets_;
};

}  // namespace

GtsBBStatus gts_bb_index_first_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                   const GtsBBOptions* options, double* t, int64_t* ids,
                                   double* barycentric) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        RayRows(rays).for_each(options, [&](std::size_t row, const std::optional<Ray>& ray) {
            const FirstHit hit = ray ? first_hit(bvh, *ray) : FirstHit{invalid_row};
            write_match(t, ids, row, hit.match);
            write_row(barycentric, row, hit.match.is_found() ? hit.barycentric : no_point);
        });
    });
}

GtsBBStatus gts_bb_index_any_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, uint8_t* hit) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        RayRows(rays).for_each(options, [&](std::size_t row, const std::optional<Ray>& ray) {
            write_row(hit, row, ray && hits_any(bvh, *ray));
        });
    });
}

GtsBBStatus gts_bb_index_all_hits(const GtsBBIndex* index, const GtsBBRays* rays,
                                  const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").triangles();
        const RayRows rows(rays);
        result = make_list_by_position(
            rows.origins().count, ListValues::kept, execution_from(options),
            [&](std::size_t row) { return rows.origins().points[row]; },
            [&](std::size_t row, std::vector<Match>& found) {
                if (const auto ray = rows[row]) all_hits(bvh, *ray, found);
            });
    });
}
