// The index API's ray queries.
#include "index/index.hpp"
#include "index/list.hpp"
#include "index/outputs.hpp"
#include "index/rays.hpp"

using namespace gts_bbox;

void gts_bbox::check_t_range(double t_min, double t_max) {
    if (!std::islessequal(t_min, t_max))
        fail(GTS_BB_ERROR_ARGUMENT, "t_min is %g, but must be at most t_max, which is %g", t_min,
             t_max);
}

RayRows::RayRows(const GtsBBRays* rays, const GtsBBOptions* options, unsigned honoured)
    : rays_(required(rays, "rays")),
      origins_(point_rows(&rays_.origins, "origins")),
      targets_(point_rows(&rays_.targets, "targets")),
      call_(options, option::limits | option::cull | honoured, origins_.count) {
    if (origins_.count != targets_.count)
        fail(GTS_BB_ERROR_ARGUMENT, "there are %zu origins, but %zu targets", origins_.count,
             targets_.count);
    if (rays_.form != GTS_BB_DIRECTIONS && rays_.form != GTS_BB_END_POINTS) {
        fail(GTS_BB_ERROR_ARGUMENT, "rays has form %d, which is not a GtsBBRayForm", rays_.form);
    }
    check_t_range(rays_.t_min, rays_.t_max);
}

namespace {

/// Has `trace(bvh, batch, results)` fill in runs of results, from several threads, and calls
/// `write(row, ray, result)` for each. An unusable row has no ray. Sorting rays does not pay.
template <class Result, class Trace, class Write>
void trace_all(const Bvh& bvh, const RayRows& rows, Trace trace, Write write) {
    parallel_for(rows.count(), rows_per_run, rows.call().execution(),
                 [&](std::size_t begin, std::size_t end) {
                     std::array<Ray, rows_per_run> rays;
                     std::array<bool, rows_per_run> are_usable;
                     std::array<Result, rows_per_run> results;
                     const std::size_t size = end - begin;
                     for (std::size_t i = 0; i < size; ++i) {
                         rays[i] = rows[begin + i];
                         are_usable[i] = is_usable(rays[i]);
                         if (!are_usable[i]) rays[i] = {};  // of no length, so it is passed over
                     }
                     const Call::Skips skips(rows.call(), begin, size);
                     trace(bvh,
                           {{rays.data(), size},
                            skips.ids(),
                            rows.call().skips_per_row(),
                            rows.culled_facing()},
                           results.data());
                     for (std::size_t i = 0; i < size; ++i)
                         write(begin + i, are_usable[i] ? &rays[i] : nullptr, results[i]);
                 });
}

GtsBBStatus cast(const char* name, const GtsBBIndex* index, const GtsBBRays* rays,
                 const GtsBBOptions* options, HitOutputs out) {
    return guarded(name, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        trace_all<FirstHit>(bvh, {rays, options, option::skip}, first_hits,
                            [&](std::size_t row, const Ray* ray, const FirstHit& first) {
                                out.write(row, ray, first,
                                          [&] { return bvh.triangle(first.match.slot); });
                            });
    });
}

GtsBBStatus cast_for_any(const char* name, const GtsBBIndex* index, const GtsBBRays* rays,
                         const GtsBBOptions* options, uint8_t* hit) {
    return guarded(name, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        trace_all<bool>(
            bvh, {rays, options, option::skip}, any_hits,
            [&](std::size_t row, const Ray*, bool is_hit) { write_row(hit, row, is_hit); });
    });
}

GtsBBStatus cast_for_all(const char* name, const GtsBBIndex* index, const GtsBBRays* rays,
                         const GtsBBOptions* options, GtsBBList** list) {
    return guarded(name, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").triangles();
        const RayRows rows(rays, options, option::skip);
        result = make_list(
            rows.count(), ListColumns::ids_values_and_facings, rows.call().execution(),
            [](std::size_t row) { return row; },
            [&](std::size_t row, std::vector<ListEntry>& found) {
                const Ray ray = rows[row];
                const Call::Skips skips(rows.call(), row);
                if (is_usable(ray))
                    all_hits(
                        bvh,
                        {{&ray, 1}, skips.ids(), rows.call().skips_per_row(), rows.culled_facing()},
                        found);
            });
    });
}

}  // namespace

GtsBBStatus gts_bb_index_raycast(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, double* t, int64_t* ids,
                                 double* barycentric) {
    return cast(__func__, index, rays, options, {t, ids, barycentric});
}
GtsBBStatus gts_bb_index_first_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                   const GtsBBOptions* options, double* t, int64_t* ids,
                                   double* barycentric) {
    return cast(__func__, index, rays, options, {t, ids, barycentric});
}

GtsBBStatus gts_bb_index_raycast_any(const GtsBBIndex* index, const GtsBBRays* rays,
                                     const GtsBBOptions* options, uint8_t* hit) {
    return cast_for_any(__func__, index, rays, options, hit);
}
GtsBBStatus gts_bb_index_any_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, uint8_t* hit) {
    return cast_for_any(__func__, index, rays, options, hit);
}

GtsBBStatus gts_bb_index_raycast_all(const GtsBBIndex* index, const GtsBBRays* rays,
                                     const GtsBBOptions* options, GtsBBList** list) {
    return cast_for_all(__func__, index, rays, options, list);
}
GtsBBStatus gts_bb_index_all_hits(const GtsBBIndex* index, const GtsBBRays* rays,
                                  const GtsBBOptions* options, GtsBBList** list) {
    return cast_for_all(__func__, index, rays, options, list);
}

GtsBBRays gts_bb_rays(GtsBBArray origins, GtsBBArray directions) {
    return {origins, directions, 0, no_limit, GTS_BB_DIRECTIONS};
}

GtsBBRays gts_bb_segments(GtsBBArray starts, GtsBBArray ends) {
    return {starts, ends, 0, 1, GTS_BB_END_POINTS};
}
