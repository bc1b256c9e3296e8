// The index API's ray queries.
#include "bvh/query/raycast.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

bool is_usable(const Ray& ray) {
    return is_in_range(ray.origin) && is_in_range(ray.head);
}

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

    [[nodiscard]] std::size_t count() const { return origins_.count; }

    Ray operator[](std::size_t row) const {
        const Point origin = origins_.points[row];
        const Point tail = rays_.form == GTS_BB_END_POINTS ? origin : Point{};
        return {origin, tail, targets_.points[row], rays_.t_min, rays_.t_max};
    }

    /// Has `trace(bvh, rays, results)` fill in runs of results, and calls `write(row, result)` for
    /// each, from several threads. An unusable row gets `fallback`. Sorting rays does not pay.
    template <class Result, class Trace, class Write>
    void trace_all(const Bvh& bvh, const GtsBBOptions* options, Trace trace, Result fallback,
                   Write write) const {
        parallel_for(count(), rows_per_run, execution_from(options),
                     [&](std::size_t begin, std::size_t end) {
                         std::array<Ray, rows_per_run> rays;
                         std::array<bool, rows_per_run> are_usable;
                         std::array<Result, rows_per_run> results;
                         const std::size_t size = end - begin;
                         for (std::size_t i = 0; i < size; ++i) {
                             rays[i] = (*this)[begin + i];
                             are_usable[i] = is_usable(rays[i]);
                             if (!are_usable[i])
                                 rays[i] = {};  // of no length, so it is passed over
                         }
                         trace(bvh, {rays.data(), size}, {results.data(), size});
                         for (std::size_t i = 0; i < size; ++i)
                             write(begin + i, are_usable[i] ? results[i] : fallback);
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
        RayRows(rays).trace_all(bvh, options, first_hits, FirstHit{invalid_row},
                                [&](std::size_t row, const FirstHit& hit) {
                                    write_match(t, ids, row, hit.match);
                                    write_row(barycentric, row,
                                              hit.match.is_found() ? hit.barycentric : no_point);
                                });
    });
}

GtsBBStatus gts_bb_index_any_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, uint8_t* hit) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        RayRows(rays).trace_all(bvh, options, any_hits, false,
                                [&](std::size_t row, bool is_hit) { write_row(hit, row, is_hit); });
    });
}

GtsBBStatus gts_bb_index_all_hits(const GtsBBIndex* index, const GtsBBRays* rays,
                                  const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").triangles();
        const RayRows rows(rays);
        result = make_list(
            rows.count(), ListValues::kept, execution_from(options),
            [&](std::size_t row) { return row; },
            [&](std::size_t row, std::vector<Match>& found) {
                if (const Ray ray = rows[row]; is_usable(ray)) all_hits(bvh, ray, found);
            });
    });
}

GtsBBRays gts_bb_rays(GtsBBArray origins, GtsBBArray directions) {
    return {origins, directions, 0, no_limit, GTS_BB_DIRECTIONS};
}

GtsBBRays gts_bb_segments(GtsBBArray starts, GtsBBArray ends) {
    return {starts, ends, 0, 1, GTS_BB_END_POINTS};
}
