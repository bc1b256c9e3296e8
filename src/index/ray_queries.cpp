// The index API's ray queries.
#include "bvh/raycast.hpp"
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

    [[nodiscard]] const PointRows& origins() const { return origins_; }

    Ray operator[](std::size_t row) const {
        const Point origin = origins_.points[row];
        const Point tail = rays_.form == GTS_BB_END_POINTS ? origin : Point{};
        return {origin, tail, targets_.points[row], rays_.t_min, rays_.t_max};
    }

    /// Calls `write(row, answer(ray))` for each row, from several threads. An unusable row gets
    /// `fallback`.
    template <class Result, class Answer, class Write>
    void answer_each(const GtsBBOptions* options, const Result& fallback, Answer answer, Write write) const {
        for_each_run(origins_, execution_from(options), [&](auto run) {
            std::array<Ray, rows_per_run> rays;
            for (std::size_t i = 0; i < run.size(); ++i) rays[i] = (*this)[run[i].row];
            answer_then_write(
                run.size(), [&](std::size_t i) { return is_usable(rays[i]) ? answer(rays[i]) : fallback; },
                [&](std::size_t i, const Result& result) { write(run[i].row, result); });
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
        RayRows(rays).answer_each(options, FirstHit{invalid_row}, [&](const Ray& ray) { return first_hit(bvh, ray); }, [&](std::size_t row, const FirstHit& hit) {
            write_match(t, ids, row, hit.match);
            write_row(barycentric, row, hit.match.is_found() ? hit.barycentric : no_point);
        });
    });
}

GtsBBStatus gts_bb_index_any_hit(const GtsBBIndex* index, const GtsBBRays* rays,
                                 const GtsBBOptions* options, uint8_t* hit) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        RayRows(rays).answer_each(options, false, [&](const Ray& ray) { return hits_any(bvh, ray); }, [&](std::size_t row, bool is_hit) { write_row(hit, row, is_hit);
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
                if (const Ray ray = rows[row]; is_usable(ray)) all_hits(bvh, ray, found);
            });
    });
}
