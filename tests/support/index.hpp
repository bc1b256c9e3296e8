// The index API with C++ ownership, for tests. A call that fails throws its message.
#pragma once

#include <gts-bbox/index.h>

#include <memory>
#include <stdexcept>

#include "support/mesh.hpp"

namespace gts_bbox::test {

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

inline void check(GtsBBStatus status) {
    if (status != GTS_BB_OK) throw std::runtime_error(gts_bb_last_error());
}

/// Rows of doubles, which convert to either way of passing an array.
struct Rows : GtsBBArray {
    template <class Row>
    explicit Rows(const std::vector<Row>& rows)
        : GtsBBArray{rows.data(), rows.size(), 0, GTS_BB_DOUBLE} {}
    explicit Rows(const std::vector<Face>& rows)
        : GtsBBArray{rows.data(), rows.size(), 0, GTS_BB_UINT32} {}
    operator const GtsBBArray*() const { return this; }
};

/// A row for each query, of (value, id); the value is 0 where the list has none.
using Entry = std::pair<double, std::int64_t>;
using Table = std::vector<std::vector<Entry>>;

/// Calls `query(&list)`, and unpacks the list.
template <class Query>
Table table_from(Query query) {
    GtsBBList* list = nullptr;
    check(query(&list));
    Table table(list->count);
    for (std::size_t row = 0; row < list->count; ++row) {
        for (std::int64_t i = list->offsets[row]; i < list->offsets[row + 1]; ++i) {
            table[row].emplace_back(list->values == nullptr ? 0 : list->values[i], list->ids[i]);
        }
    }
    gts_bb_list_free(list);
    return table;
}

struct Answers {
    explicit Answers(std::size_t count)
        : values(count), ids(count), points(count), weights(count) {}

    [[nodiscard]] Entry entry(std::size_t row) const { return {values[row], ids[row]}; }

    std::vector<double> values;
    std::vector<std::int64_t> ids;
    std::vector<Point> points;
    std::vector<Point> weights;
};

inline double* flat(std::vector<Point>& points) {
    return reinterpret_cast<double*>(points.data());
}

class Index {
public:
    /// Calls `make(&index)`.
    template <std::invocable<GtsBBIndex**> Make>
    explicit Index(Make make) {
        GtsBBIndex* index = nullptr;
        check(make(&index));
        index_.reset(index);
    }

    explicit Index(const Mesh& mesh, const GtsBBOptions& how = GTS_BB_OPTIONS_INIT)
        : Index([&](GtsBBIndex** index) {
              return gts_bb_index_new_triangles(Rows(mesh.vertices), Rows(mesh.faces), &how, index);
          }) {}

    static Index of_points(const std::vector<Point>& points) {
        return Index([&](GtsBBIndex** index) {
            return gts_bb_index_new_points(Rows(points), nullptr, index);
        });
    }
    static Index of_boxes(const std::vector<Box3>& boxes) {
        return Index([&](GtsBBIndex** index) {
            return gts_bb_index_new_boxes(Rows(boxes), nullptr, index);
        });
    }

    operator GtsBBIndex*() const { return index_.get(); }

    GtsBBOptions options = GTS_BB_OPTIONS_INIT;

    [[nodiscard]] Answers closest(
        const std::vector<Point>& points, double max_distance = inf,
        decltype(gts_bb_index_closest)* query = gts_bb_index_closest) const {
        Answers out(points.size());
        check(query(*this, Rows(points), max_distance, &options, out.values.data(), out.ids.data(),
                    flat(out.points), flat(out.weights)));
        return out;
    }

    [[nodiscard]] std::vector<double> signed_distance(const std::vector<Point>& points,
                                                      double max_distance = inf) const {
        return closest(points, max_distance, gts_bb_index_signed_distance).values;
    }

    [[nodiscard]] Answers nearest(const std::vector<Point>& points, std::size_t k,
                                  double max_distance = inf) const {
        Answers out(points.size() * k);
        check(gts_bb_index_nearest(*this, Rows(points), k, max_distance, &options,
                                   out.values.data(), out.ids.data()));
        return out;
    }

    [[nodiscard]] Table within(const std::vector<Point>& points, double radius) const {
        return table_from([&](GtsBBList** list) {
            return gts_bb_index_within(*this, Rows(points), radius, &options, list);
        });
    }

    [[nodiscard]] std::vector<std::uint8_t> contains(const std::vector<Point>& points) const {
        std::vector<std::uint8_t> inside(points.size());
        check(gts_bb_index_contains(*this, Rows(points), &options, inside.data()));
        return inside;
    }

    [[nodiscard]] std::vector<double> winding_number(const std::vector<Point>& points) const {
        std::vector<double> winding(points.size());
        check(gts_bb_index_winding_number(*this, Rows(points), &options, winding.data()));
        return winding;
    }

    [[nodiscard]] bool is_closed() const {
        std::uint8_t closed = 0;
        check(gts_bb_index_is_closed(*this, &closed));
        return closed != 0;
    }

    [[nodiscard]] Answers first_hit(const GtsBBRays& rays) const {
        Answers out(rays.origins.count);
        check(gts_bb_index_first_hit(*this, &rays, &options, out.values.data(), out.ids.data(),
                                     flat(out.weights)));
        return out;
    }

    [[nodiscard]] std::vector<std::uint8_t> any_hit(const GtsBBRays& rays) const {
        std::vector<std::uint8_t> hit(rays.origins.count);
        check(gts_bb_index_any_hit(*this, &rays, &options, hit.data()));
        return hit;
    }

    [[nodiscard]] Table all_hits(const GtsBBRays& rays) const {
        return table_from(
            [&](GtsBBList** list) { return gts_bb_index_all_hits(*this, &rays, &options, list); });
    }

    [[nodiscard]] Table overlap(const std::vector<Box3>& boxes, GtsBBTest test) const {
        return table_from([&](GtsBBList** list) {
            return gts_bb_index_overlap(*this, Rows(boxes), test, &options, list);
        });
    }

    [[nodiscard]] Table pairs(const Index& other, GtsBBTest test) const {
        return table_from([&](GtsBBList** list) {
            return gts_bb_index_pairs(*this, other, test, &options, list);
        });
    }

    [[nodiscard]] Table self_pairs(GtsBBTest test) const {
        return table_from(
            [&](GtsBBList** list) { return gts_bb_index_self_pairs(*this, test, &options, list); });
    }

    [[nodiscard]] GtsBBDistanceStats distance_stats(const Index& other, double spacing) const {
        GtsBBDistanceStats stats{};
        check(gts_bb_index_distance_stats(*this, other, spacing, &options, &stats));
        return stats;
    }

    [[nodiscard]] GtsBBHausdorff hausdorff(const Index& other, double tolerance) const {
        GtsBBHausdorff result{};
        check(gts_bb_index_hausdorff(*this, other, tolerance, &options, &result));
        return result;
    }

private:
    std::unique_ptr<GtsBBIndex, decltype(&gts_bb_index_free)> index_{nullptr, gts_bb_index_free};
};

}  // namespace gts_bbox::test
