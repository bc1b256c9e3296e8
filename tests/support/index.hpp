// The installed C++ wrapper, with results in forms that tests can compare.
#pragma once

#include <gts-bbox/index.hpp>

#include "support/mesh.hpp"

namespace gts_bbox::test {

using gts_bb::detail::check;
using Flags = gts_bb::Index::Flags;
using Points = std::vector<Point>;

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// Rows that convert to either way of passing an array to a C function.
struct Rows : GtsBBArray {
    template <class Row>
    explicit Rows(const std::vector<Row>& rows)
        : GtsBBArray(gts_bb::Rows < std::is_arithmetic_v<Row> ? 1 : 3 > (rows)) {
        stride = 0;
    }
    explicit Rows(const std::vector<Box3>& rows)
        : GtsBBArray{rows.data(), rows.size(), 0, GTS_BB_DOUBLE} {}
    operator const GtsBBArray*() const { return this; }
};

/// A row for each query, of (value, id); the value is 0 where the list has none.
using Entry = std::pair<double, std::int64_t>;
using Table = std::vector<std::vector<Entry>>;

inline Table table_of(const gts_bb::List& list) {
    Table table(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
        const gts_bb::List::Row row = list[i];
        for (std::size_t j = 0; j < row.size; ++j)
            table[i].emplace_back(row.values == nullptr ? 0 : row.values[j], row.ids[j]);
    }
    return table;
}

inline Points points_of(const std::vector<gts_bb::Point>& points) {
    Points converted(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) converted[i] = {points[i]};
    return converted;
}

struct Answers {
    [[nodiscard]] Entry entry(std::size_t row) const { return {values[row], ids[row]}; }

    std::vector<double> values;
    std::vector<std::int64_t> ids;
    Points points;
    Points weights;
};

/// Poses, with the matrices that they point to.
struct PoseArray : gts_bb::Poses {
    explicit PoseArray(const std::vector<Pose>& poses) {
        for (const Pose& pose : poses) {
            for (std::size_t i = 0; i < 3; ++i)
                numbers.insert(numbers.end(),
                               {pose.rows[i][0], pose.rows[i][1], pose.rows[i][2], pose.shift[i]});
        }
        static_cast<Poses&>(*this) = of_3x4(numbers);
    }
    PoseArray(const PoseArray&) = delete;
    PoseArray& operator=(const PoseArray&) = delete;
    ~PoseArray() = default;

    std::vector<double> numbers;
};

/// Each query goes by the member `options`.
class Index : public gts_bb::Index {
    using Base = gts_bb::Index;

public:
    explicit Index(Base index) : Base(std::move(index)) {}
    explicit Index(const Mesh& mesh, const gts_bb::Options& how = {})
        : Base(from_triangles(mesh.vertices, mesh.faces, how)) {}

    /// Calls `make(&index)`.
    template <std::invocable<GtsBBIndex**> Make>
    explicit Index(Make make)
        : Base([&] {
              GtsBBIndex* index = nullptr;
              check(make(&index));
              return index;
          }()) {}

    static Index of_points(const Points& points) { return Index(from_points(points)); }
    static Index of_boxes(const std::vector<Box3>& boxes) { return Index(from_boxes(Rows(boxes))); }

    operator GtsBBIndex*() const { return get(); }

    gts_bb::Options options;

    [[nodiscard]] Answers closest(const Points& points, double max_distance = inf) const {
        auto [distance, id, point, weights] = Base::closest(points, max_distance, options);
        return {std::move(distance), std::move(id), points_of(point), points_of(weights)};
    }
    [[nodiscard]] std::vector<double> signed_distance(const Points& points,
                                                      double max_distance = inf) const {
        return Base::signed_distance(points, max_distance, options).distance;
    }
    [[nodiscard]] Answers nearest(const Points& points, std::size_t k,
                                  double max_distance = inf) const {
        auto [distance, id] = Base::nearest(points, k, max_distance, options);
        return {std::move(distance), std::move(id), {}, {}};
    }
    [[nodiscard]] Answers raycast(const GtsBBRays& rays) const {
        auto [t, id, weights] = Base::raycast(rays, options);
        return {std::move(t), std::move(id), {}, points_of(weights)};
    }
    [[nodiscard]] Table within(const Points& points, double radius) const {
        return table_of(Base::within(points, radius, options));
    }
    [[nodiscard]] Flags contains(const Points& points) const {
        return Base::contains(points, options);
    }
    [[nodiscard]] std::vector<double> winding_number(const Points& points) const {
        return Base::winding_number(points, options);
    }
    [[nodiscard]] Flags raycast_any(const GtsBBRays& rays) const {
        return Base::raycast_any(rays, options);
    }
    [[nodiscard]] Table raycast_all(const GtsBBRays& rays) const {
        return table_of(Base::raycast_all(rays, options));
    }
    [[nodiscard]] Table overlap(const std::vector<Box3>& boxes, GtsBBTest test) const {
        return table_of(Base::overlap(Rows(boxes), test, options));
    }
    [[nodiscard]] Table pairs(const Index& other, GtsBBTest test) const {
        return table_of(Base::pairs(other, test, options));
    }
    [[nodiscard]] Table self_pairs(GtsBBTest test) const {
        return table_of(Base::self_pairs(test, options));
    }
    [[nodiscard]] GtsBBDistanceStats distance_stats(const Index& other, double spacing) const {
        return Base::distance_stats(other, spacing, options);
    }
    [[nodiscard]] GtsBBHausdorff hausdorff(const Index& other, double tolerance) const {
        return Base::hausdorff(other, tolerance, options);
    }

    /// The wrapper's own forms.
    [[nodiscard]] const Base& plain() const { return *this; }
};

struct Segments {
    Points origins;
    Points ends;
};

/// One from `eye` to `aim`, and so many on each side of it. They are parallel, or fan out.
inline Segments side_by_side(Random& random, const Point& eye, const Point& aim, const Point& step,
                             int on_each_side) {
    const bool are_parallel = random.one_in(2);
    Segments all;
    for (int i = -on_each_side; i <= on_each_side; ++i) {
        all.origins.push_back(are_parallel ? eye + i * step : eye);
        all.ends.push_back(aim + i * step);
    }
    return all;
}

}  // namespace gts_bbox::test
