// The queries at points: distances, and inside or outside.
#include "bvh/query/nearest.hpp"
#include "index/list.hpp"
#include "index/outputs.hpp"
#include "index/searched.hpp"

using namespace gts_bbox;

namespace {

/// Nothing if the row is unusable.
std::optional<NearSearch> search_for(const PointQuery& query, const Call& call, double limit) {
    limit = call.distance_limit(query.row, limit);
    if (!is_in_range(query.point) || std::isnan(limit)) return {};
    return NearSearch{query.point, limit};
}

constexpr auto unsigned_distance = [](const Point&, const Match& match) { return match.value; };

/// `finish(p, match)` gives the distance to report for a usable row. If there is a `surface`, its
/// tree is what is searched.
template <class Searched, class Finish>
void find_closest(const Searched& searched, const PointRows& rows, double max_distance,
                  const Call& call, const ClosestOutputs& out, Finish finish,
                  const Surface* surface = nullptr) {
    check_not_negative(max_distance, "max_distance");
    constexpr NearSearch unusable{{}, -1};
    for_each_run(rows, call.execution(), [&](auto run) {
        std::array<ClosestQuery, rows_per_run> queries;
        Call::Skips several;
        for (std::size_t i = 0; i < run.size(); ++i) {
            const NearSearch search = search_for(run[i], call, max_distance).value_or(unusable);
            queries[i] = {search.point, search.limit, call.skipped(run[i].row)};
            if (call.skips_per_row() > 1) several.add(call, run[i].row);
        }
        std::array<Match, rows_per_run> matches;
        std::array<const Part*, rows_per_run> parts;
        const ClosestRun found{{queries.data(), run.size()}, several, matches.data(), parts.data()};
        closest_to_each(searched, found);
        for (std::size_t i = 0; i < run.size(); ++i) {
            Match& match = matches[i];
            match.value = queries[i].limit < 0 ? not_a_number : finish(run[i].point, match);
            if (surface != nullptr) match.id = surface->face_id(match);
        }
        for (std::size_t i = 0; i < run.size(); ++i) out.write(run[i].row, matches[i], parts[i]);
        if (!out.needs_foot()) return;
        for_each_foot(searched, found, [&](std::size_t i, const Foot& foot) {
            out.write(run[i].row,
                      surface == nullptr ? foot : surface->foot_on_face(matches[i].slot, foot));
        });
    });
}

template <class Handle>
GtsBBStatus ask_closest(const char* name, const Handle* handle, const GtsBBArray* points,
                        double max_distance, const GtsBBOptions* options,
                        const ClosestOutputs& out) {
    return guarded(name, [&] {
        const auto& searched = searched_by(handle);
        const PointRows rows = point_rows(points, "points");
        const Call call(options, option::limits | skip_option<Handle>, rows.count);
        find_closest(searched, rows, max_distance, call, out, unsigned_distance);
    });
}

GtsBBStatus ask_signed_distance(const char* name, const GtsBBIndex* index, const GtsBBArray* points,
                                double max_distance, const GtsBBOptions* options,
                                const ClosestOutputs& out) {
    return guarded(name, [&] {
        const Part part = searched_by(index, Needs::triangles);
        const PointRows rows = point_rows(points, "points");
        const Call call(options, option::limits | option::sign, rows.count);
        if (const NormalSign* normals = index->normals_for(call)) {
            return find_closest(part, rows, max_distance, call, out,
                                [&](const Point& p, const Match& match) {
                                    return with_sign(match.value, normals->side_of(p, match));
                                });
        }
        const Surface& surface = index->surface();
        find_closest(
            Part{part.model, surface.tree()}, rows, max_distance, call, out,
            [&](const Point& p, const Match& match) {
                return with_sign(match.value, surface.side_of(p));
            },
            &surface);
    });
}

template <class Handle>
GtsBBStatus ask_contains(const char* name, const Handle* handle, const GtsBBArray* points,
                         const GtsBBOptions* options, std::uint8_t* inside) {
    return guarded(name, [&] {
        const auto& searched = searched_by(handle, Needs::triangles);
        const PointRows rows = point_rows(points, "points");
        const Call call(options, option::none, rows.count);
        // Ahead of the threads, which would only wait for it.
        if constexpr (!is_scene<Handle>) std::ignore = handle->solid();
        answer_each(rows, call, inside, 0, [&](const Point& p) { return contains(searched, p); });
    });
}

}  // namespace

GtsBBStatus gts_bb_index_closest(const GtsBBIndex* index, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* points_found,
                                 double* barycentric) {
    return ask_closest(__func__, index, points, max_distance, options,
                       {distances, ids, points_found, barycentric});
}

GtsBBStatus gts_bb_scene_closest(const GtsBBScene* scene, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* points_found,
                                 double* barycentric, int64_t* parts) {
    return ask_closest(__func__, scene, points, max_distance, options,
                       {distances, ids, points_found, barycentric, parts});
}

GtsBBStatus gts_bb_index_signed_distance(const GtsBBIndex* index, const GtsBBArray* points,
                                         double max_distance, const GtsBBOptions* options,
                                         double* distances, int64_t* ids, double* points_found,
                                         double* barycentric) {
    return ask_signed_distance(__func__, index, points, max_distance, options,
                               {distances, ids, points_found, barycentric});
}

GtsBBStatus gts_bb_index_nearest(const GtsBBIndex* index, const GtsBBArray* points, size_t k,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").bvh();
        const PointRows rows = point_rows(points, "points");
        check_not_negative(max_distance, "max_distance");
        if (std::ptrdiff_t bytes = 0;
            __builtin_mul_overflow(k, sizeof(double) * rows.count, &bytes)) {
            fail(GTS_BB_ERROR_LIMIT, "the size of the output overflows: %zu rows with k = %zu",
                 rows.count, k);
        }
        const Call call(options, option::limits | option::skip, rows.count);
        if (k == 1) {
            return find_closest(searched_by(index), rows, max_distance, call,
                                {distances, ids, nullptr, nullptr}, unsigned_distance);
        }
        for_each_run(rows, call.execution(), [&](auto run) {
            NearestSearch nearest(bvh, k);
            for (const PointQuery& query : run) {
                // The rows are scattered, and the search gives their memory time to arrive.
                for (std::size_t i = 0; i < std::min<std::size_t>(k, 64); i += 8) {
                    if (distances != nullptr) __builtin_prefetch(distances + query.row * k + i, 1);
                    if (ids != nullptr) __builtin_prefetch(ids + query.row * k + i, 1);
                }
                const auto search = search_for(query, call, max_distance);
                const std::span found =
                    search ? nearest.find(query.point, search->limit, Call::Skips(call, query.row))
                           : std::span<const Match>();
                for (std::size_t i = 0; i < k; ++i) {
                    spend_in_turn(i);
                    write_match(distances, ids, query.row * k + i,
                                i < found.size() ? found[i]
                                : search         ? Match::none()
                                                 : invalid_row);
                }
            }
        });
    });
}

GtsBBStatus gts_bb_index_within(const GtsBBIndex* index, const GtsBBArray* points, double radius,
                                const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Bvh& bvh = required(index, "index").bvh();
        const PointRows rows = point_rows(points, "points");
        check_not_negative(radius, "radius");
        const Call call(options, option::limits | option::skip, rows.count);
        const auto position = [&](std::size_t row) { return rows.points[row]; };
        result = make_list_by_position(
            rows.count, ListColumns::ids_and_values, call.execution(), position,
            [&](std::size_t row, std::vector<ListEntry>& found) {
                if (const auto search = search_for({row, position(row), nullptr}, call, radius)) {
                    all_within(bvh, *search, Call::Skips(call, row), found);
                }
            });
    });
}

GtsBBStatus gts_bb_index_is_closed(const GtsBBIndex* index, uint8_t* closed) {
    return guarded(__func__, [&] {
        write_row(closed, 0, required(index, "index").solid().data().findings.boundary_edges == 0);
    });
}

GtsBBStatus gts_bb_index_contains(const GtsBBIndex* index, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside) {
    return ask_contains(__func__, index, points, options, inside);
}

GtsBBStatus gts_bb_scene_contains(const GtsBBScene* scene, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside) {
    return ask_contains(__func__, scene, points, options, inside);
}

GtsBBStatus gts_bb_index_winding_number(const GtsBBIndex* index, const GtsBBArray* points,
                                        const GtsBBOptions* options, double* winding) {
    return guarded(__func__, [&] {
        const GtsBBIndex& mesh = required(index, "index");
        const PointRows rows = point_rows(points, "points");
        const Call call(options, option::none, rows.count);
        const WindingNumber& field = mesh.mesh().winding_number();
        answer_each(rows, call, winding, not_a_number, [&](const Point& p) { return field.at(p); });
    });
}
