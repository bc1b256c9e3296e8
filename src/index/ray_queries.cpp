// The ray queries.
#include "index/list.hpp"
#include "index/outputs.hpp"
#include "index/rays.hpp"
#include "index/searched.hpp"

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

/// Some consecutive rows, of which an unusable one has a ray of no length.
template <std::size_t capacity>
class RayRun {
public:
    RayRun(const RayRows& rows, std::size_t begin, std::size_t end)
        : rows_(rows), size_(end - begin) {
        for (std::size_t i = 0; i < size_; ++i) {
            rays_[i] = rows[begin + i];
            are_usable_[i] = is_usable(rays_[i]);
            if (!are_usable_[i]) rays_[i] = {};
        }
        skips_.add(rows.call(), begin, size_);
    }

    [[nodiscard]] RayBatch batch() const {
        return {{rays_.data(), size_},
                std::span<const Id>(skips_).data(),
                rows_.call().skips_per_row(),
                rows_.culled_facing()};
    }
    [[nodiscard]] const Ray* usable(std::size_t i) const {
        return are_usable_[i] ? &rays_[i] : nullptr;
    }

private:
    const RayRows& rows_;
    std::size_t size_;
    std::array<Ray, capacity> rays_;
    std::array<bool, capacity> are_usable_;
    Call::Skips skips_;
};

template <class Handle>
GtsBBStatus ask_raycast(const char* name, const Handle* handle, const GtsBBRays* rays,
                        const GtsBBOptions* options, const HitOutputs& out) {
    return guarded(name, [&] {
        const auto& searched = searched_by(handle, Needs::triangles);
        const RayRows rows(rays, options, skip_option<Handle>);
        if constexpr (is_scene<Handle>) searched.prepare_for_rays(rows.count());
        // Sorting rays does not pay.
        parallel_for(rows.count(), rows_per_run, rows.call().execution(),
                     [&](std::size_t begin, std::size_t end) {
                         const RayRun<rows_per_run> run(rows, begin, end);
                         // The search itself takes much of the stack that a call may use.
                         Buffer<FirstHit> hits(end - begin);
                         std::array<const Part*, rows_per_run> parts;
                         first_hits(searched, run.batch(), hits.begin(), parts.data());
                         for (std::size_t i = 0; i < end - begin; ++i)
                             out.write(begin + i, run.usable(i), hits[i], parts[i]);
                     });
    });
}

}  // namespace

GtsBBStatus gts_bb_index_raycast(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, double* t, int64_t* ids,
                                 double* barycentric) {
    return ask_raycast(__func__, index, rays, options, {t, ids, barycentric});
}

GtsBBStatus gts_bb_scene_raycast(const GtsBBScene* scene, const GtsBBRays* rays,
                                 const GtsBBOptions* options, double* t, int64_t* ids,
                                 double* barycentric, int64_t* parts) {
    return ask_raycast(__func__, scene, rays, options, {t, ids, barycentric, nullptr, parts});
}

GtsBBStatus gts_bb_index_raycast_with_normals(const GtsBBIndex* index, const GtsBBRays* rays,
                                              const GtsBBOptions* options, double* t, int64_t* ids,
                                              double* barycentric, double* normals) {
    return ask_raycast(__func__, index, rays, options, {t, ids, barycentric, normals});
}

GtsBBStatus gts_bb_scene_raycast_with_normals(const GtsBBScene* scene, const GtsBBRays* rays,
                                              const GtsBBOptions* options, double* t, int64_t* ids,
                                              double* barycentric, double* normals,
                                              int64_t* parts) {
    return ask_raycast(__func__, scene, rays, options, {t, ids, barycentric, normals, parts});
}

GtsBBStatus gts_bb_index_raycast_any(const GtsBBIndex* index, const GtsBBRays* rays,
                                     const GtsBBOptions* options, uint8_t* hit) {
    return guarded(__func__, [&] {
        const Model& mesh = required(index, "index").mesh();
        const RayRows rows(rays, options, option::skip);
        parallel_for(rows.count(), rows_per_run, rows.call().execution(),
                     [&](std::size_t begin, std::size_t end) {
                         std::array<bool, rows_per_run> are_hit;
                         any_hits(mesh.bvh(), mesh.ray_tree_for(end - begin),
                                  RayRun<rows_per_run>(rows, begin, end).batch(), are_hit.data());
                         if (hit != nullptr) std::copy_n(are_hit.begin(), end - begin, hit + begin);
                     });
    });
}

GtsBBStatus gts_bb_index_raycast_all(const GtsBBIndex* index, const GtsBBRays* rays,
                                     const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").triangles();
        const RayRows rows(rays, options, option::skip);
        result = make_list(
            rows.count(), ListColumns::ids_values_and_facings, rows.call().execution(),
            [](std::size_t row) { return row; },
            [&](std::size_t row, std::vector<ListEntry>& found) {
                all_hits(bvh, RayRun<1>(rows, row, row + 1).batch(), found);
            });
    });
}

GtsBBRays gts_bb_rays(GtsBBArray origins, GtsBBArray directions) {
    return {origins, directions, 0, no_limit, GTS_BB_DIRECTIONS};
}

GtsBBRays gts_bb_segments(GtsBBArray starts, GtsBBArray ends) {
    return {starts, ends, 0, 1, GTS_BB_END_POINTS};
}
