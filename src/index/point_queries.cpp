// The index API's queries at points: distances, and inside or outside.
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

/// Calls `write(i, answer(i))` for each i below `count`, a run's length at most. All answers come
/// first: a write to a scattered row misses the cache, and would hold up the next search.
template <class Answer, class Write>
void answer_then_write(std::size_t count, Answer answer, Write write) {
    std::array<decltype(answer(0)), rows_per_run> answers;
    for (std::size_t i = 0; i < count; ++i) answers[i] = answer(i);
    for (std::size_t i = 0; i < count; ++i) write(i, answers[i]);
}

struct Closest {
    Match match;
    Foot foot;
};

struct ClosestOutputs {
    double* distances;
    std::int64_t* ids;
    double* points;
    double* barycentric;
};

/// `finish(p, distance)` gives the distance to report for a usable row.
template <class Finish>
void find_closest(const Bvh& bvh, const GtsBBArray* points, double max_distance,
                  const GtsBBOptions* options, const ClosestOutputs& out, Finish finish) {
    check_not_negative(max_distance, "max_distance");
    const bool needs_foot = out.points != nullptr || out.barycentric != nullptr;
    for_each_run(point_rows(points, "points"), execution_from(options), [&](auto run) {
        Slot hint = no_slot;
        const auto answer = [&](std::size_t i) {
            const Point& p = run[i].point;
            Closest found{invalid_row, {0, no_point, no_point}};
            if (!is_in_range(p)) return found;
            found.match = closest(bvh, p, max_distance, hint);
            hint = found.match.slot;
            if (needs_foot && found.match.is_found()) found.foot = foot_on(bvh, hint, p);
            found.match.value = finish(p, found.match.value);
            return found;
        };
        answer_then_write(run.size(), answer, [&](std::size_t i, const Closest& found) {
            write_match(out.distances, out.ids, run[i].row, found.match);
            write_row(out.points, run[i].row, found.foot.point);
            write_row(out.barycentric, run[i].row, found.foot.barycentric);
        });
    });
}

/// Writes `answer(p)` for each usable row, and `fallback` for the others.
template <class T, class Answer>
void answer_each(const GtsBBArray* points, const GtsBBOptions* options, T* output,
                 std::type_identity_t<T> fallback, Answer answer) {
    for_each_run(point_rows(points, "points"), execution_from(options), [&](auto run) {
        answer_then_write(
            run.size(),
            [&](std::size_t i) -> T {
                return is_in_range(run[i].point) ? answer(run[i].point) : fallback;
            },
            [&](std::size_t i, T value) { write_row(output, run[i].row, value); });
    });
}

double with_sign(double distance, Solid::Side side) {
    if (side == Solid::Side::surface) return 0;
    // A distance that rounds to 0 must still carry its sign.
    const double magnitude = max(distance, std::numeric_limits<double>::min());
    return side == Solid::Side::inside ? -magnitude : magnitude;
}

}  // namespace

GtsBBStatus gts_bb_index_closest(const GtsBBIndex* index, const GtsBBArray* points,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids, double* closest,
                                 double* barycentric) {
    return guarded(__func__, [&] {
        find_closest(required(index, "index").bvh(), points, max_distance, options,
                     {distances, ids, closest, barycentric},
                     [](const Point&, double distance) { return distance; });
    });
}

GtsBBStatus gts_bb_index_signed_distance(const GtsBBIndex* index, const GtsBBArray* points,
                                         double max_distance, const GtsBBOptions* options,
                                         double* distances, int64_t* ids, double* closest,
                                         double* barycentric) {
    return guarded(__func__, [&] {
        const Solid& solid = required(index, "index").solid();
        find_closest(
            index->bvh(), points, max_distance, options, {distances, ids, closest, barycentric},
            [&](const Point& p, double distance) { return with_sign(distance, solid.side_of(p)); });
    });
}

GtsBBStatus gts_bb_index_nearest(const GtsBBIndex* index, const GtsBBArray* points, size_t k,
                                 double max_distance, const GtsBBOptions* options,
                                 double* distances, int64_t* ids) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").bvh();
        const PointRows rows = point_rows(points, "points");
        check_not_negative(max_distance, "max_distance");
        if (rows.count > 0 && k > PTRDIFF_MAX / sizeof(double) / rows.count) {
            fail(GTS_BB_ERROR_LIMIT, "the size of the output overflows: %zu rows with k = %zu",
                 rows.count, k);
        }
        for_each_run(rows, execution_from(options), [&](auto run) {
            std::vector<Match> found;
            for (const auto& [row, p] : run) {
                found.clear();
                if (is_in_range(p)) k_nearest(bvh, p, k, max_distance, found);
                const Match filler = is_in_range(p) ? Match{} : invalid_row;
                for (std::size_t i = 0; i < k; ++i) {
                    write_match(distances, ids, row * k + i, i < found.size() ? found[i] : filler);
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
        result = make_list_by_position(
            rows.count, ListValues::kept, execution_from(options),
            [&](std::size_t row) { return rows.points[row]; },
            [&](std::size_t row, std::vector<Match>& found) {
                const Point p = rows.points[row];
                if (is_in_range(p)) k_nearest(bvh, p, bvh.size, radius, found);
            });
    });
}

GtsBBStatus gts_bb_index_is_closed(const GtsBBIndex* index, uint8_t* closed) {
    return guarded(__func__,
                   [&] { write_row(closed, 0, required(index, "index").solid().is_closed()); });
}

GtsBBStatus gts_bb_index_contains(const GtsBBIndex* index, const GtsBBArray* points,
                                  const GtsBBOptions* options, uint8_t* inside) {
    return guarded(__func__, [&] {
        const Solid& solid = required(index, "index").solid();
        answer_each(points, options, inside, 0,
                    [&](const Point& p) { return solid.side_of(p) != Solid::Side::outside; });
    });
}

GtsBBStatus gts_bb_index_winding_number(const GtsBBIndex* index, const GtsBBArray* points,
                                        const GtsBBOptions* options, double* winding) {
    return guarded(__func__, [&] {
        const Solid& solid = required(index, "index").solid();
        answer_each(points, options, winding, not_a_number,
                    [&](const Point& p) { return solid.winding_number(p); });
    });
}
