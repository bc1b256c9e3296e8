// The index API's ray queries.
#include "bvh/query/raycast.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"
#include "index/list.hpp"

using namespace gts_bbox;

namespace {

bool is_usable(const Ray& ray) {
    return is_in_range(ray.origin) && is_in_range(ray.head) && !std::isnan(ray.t_max);
}

class RayRows {
public:
    RayRows(const GtsBBRays* rays, const GtsBBOptions* options)
        : rays_(required(rays, "rays")),
          origins_(point_rows(&rays_.origins, "origins")),
          targets_(point_rows(&rays_.targets, "targets")),
          call_(options, option::limits | option::skip | option::cull, origins_.count) {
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

    /// Has `trace(bvh, batch, results)` fill in runs of results, from several threads, and calls
    /// `write(row, ray, result)` for each. An unusable row has no ray. Sorting rays does not pay.
    template <class Result, class Trace, class Write>
    void trace_all(const Bvh& bvh, Trace trace, Write write) const {
        parallel_for(
            origins_.count, rows_per_run, call_.execution(),
            [&](std::size_t begin, std::size_t end) {
                std::array<Ray, rows_per_run> rays;
                std::array<Id, rows_per_run> skipped;
                std::array<bool, rows_per_run> are_usable;
                std::array<Result, rows_per_run> results;
                const std::size_t size = end - begin;
                for (std::size_t i = 0; i < size; ++i) {
                    rays[i] = ray_in(begin + i);
                    skipped[i] = call_.skipped(begin + i);
                    are_usable[i] = is_usable(rays[i]);
                    if (!are_usable[i]) rays[i] = {};  // of no length, so it is passed over
                }
                trace(bvh, {{rays.data(), size}, skipped.data(), culled_facing()}, results.data());
                for (std::size_t i = 0; i < size; ++i)
                    write(begin + i, are_usable[i] ? &rays[i] : nullptr, results[i]);
            });
    }

    [[nodiscard]] GtsBBList* list_all_hits(const Bvh& bvh) const {
        return make_list(origins_.count, ListColumns::ids_values_and_facings, call_.execution(), {},
                         [&](std::size_t row, std::vector<ListEntry>& found) {
                             const Ray ray = ray_in(row);
                             const Id skipped = call_.skipped(row);
                             if (is_usable(ray))
                                 all_hits(bvh, {{&ray, 1}, &skipped, culled_facing()}, found);
                         });
    }

private:
    [[nodiscard]] Ray ray_in(std::size_t row) const {
        const Point origin = origins_.points[row];
        const Point tail = rays_.form == GTS_BB_END_POINTS ? origin : Point{};
        return {origin, tail, targets_.points[row], rays_.t_min, call_.limit(row, rays_.t_max)};
    }

    [[nodiscard]] int culled_facing() const {
        const std::int32_t cull = call_.options().cull;
        return static_cast<int>(cull == GTS_BB_CULL_FRONT) -
               static_cast<int>(cull == GTS_BB_CULL_BACK);
    }

    const GtsBBRays& rays_;
    PointRows origins_;
    PointRows targets_;
    Call call_;
};

}  // namespace

GtsBBStatus gts_bb_index_first_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                   const GtsBBOptions* options, double* t, int64_t* ids,
                                   double* barycentric) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        RayRows(rays, options)
            .trace_all<FirstHit>(
                bvh, first_hits, [&](std::size_t row, const Ray* ray, const FirstHit& first) {
                    write_match(t, ids, row, ray == nullptr ? invalid_row : first.match);
                    if (barycentric == nullptr) return;
                    write_row(barycentric, row,
                              ray != nullptr && first.match.is_found()
                                  ? barycentric_of(*ray, bvh.triangle(first.match.slot), first.hit)
                                  : no_point);
                });
    });
}

GtsBBStatus gts_bb_index_any_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, uint8_t* hit) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        RayRows(rays, options)
            .trace_all<bool>(bvh, any_hits, [&](std::size_t row, const Ray*, bool is_hit) {
                write_row(hit, row, is_hit);
            });
    });
}

GtsBBStatus gts_bb_index_all_hits(const GtsBBIndex* index, const GtsBBRays* rays,
                                  const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").triangles();
        result = RayRows(rays, options).list_all_hits(bvh);
    });
}

GtsBBRays gts_bb_rays(GtsBBArray origins, GtsBBArray directions) {
    return {origins, directions, 0, no_limit, GTS_BB_DIRECTIONS};
}

GtsBBRays gts_bb_segments(GtsBBArray starts, GtsBBArray ends) {
    return {starts, ends, 0, 1, GTS_BB_END_POINTS};
}
