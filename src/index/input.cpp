#include "index/input.hpp"

#include <algorithm>

#include "index/error.hpp"
#include "runtime/parallel.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

[[noreturn]] void reject_coordinates(const Point& p, const char* name, std::size_t row) {
    const double bad = *std::ranges::find_if_not(p, [](double x) { return is_in_range(x); });
    if (std::isfinite(bad)) {
        fail(GTS_BB_ERROR_GEOMETRY, "%s[%zu] has the coordinate %g, beyond the limit of %g", name,
             row, bad, max_coordinate);
    }
    fail(GTS_BB_ERROR_GEOMETRY, "%s[%zu] has a coordinate that is %s", name, row,
         std::isnan(bad) ? "NaN" : "infinite");
}

}  // namespace

const char* plural(Shape shape) {
    constexpr std::array names{"points", "segments", "triangles", "boxes"};
    return names[static_cast<std::size_t>(shape)];
}

const char* rows_name(Shape shape) {
    return shape == Shape::point || shape == Shape::box ? plural(shape) : "vertices";
}

PointRows rows_of(Shape shape, const GtsBBArray* coordinates) {
    return (shape == Shape::box ? box_rows : point_rows)(coordinates, rows_name(shape));
}

Box3 checked_bounds(Shape shape, const PointRows& rows) {
    const auto checked = [&](std::size_t i, std::size_t row) {
        const Point p = rows.points[i];
        if (!is_in_range(p)) reject_coordinates(rows.points[i], rows_name(shape), row);
        return p;
    };
    Box3 bounds = Box3::empty();
    parallel_for(rows.count, 1 << 16, {1, {}}, [&](std::size_t begin, std::size_t end) {
        Box3 part = bounds;
        for (std::size_t row = begin; row < end; ++row) {
            if (shape != Shape::box) {
                part.widen(checked(row, row));
                continue;
            }
            const Box3 box{checked(2 * row, row), checked(2 * row + 1, row)};
            if (!box.is_ordered()) {
                fail(GTS_BB_ERROR_GEOMETRY, "boxes[%zu] has its low corner above its high one",
                     row);
            }
            part.widen(box);
        }
        bounds = part;
        spend(end - begin);
    });
    return bounds;
}

Input::Input(Shape shape, const GtsBBArray* coordinates, const GtsBBArray* elements)
    : rows(rows_of(shape, coordinates)) {
    if (elements == nullptr) {
        const std::size_t rows_each = shape == Shape::box ? 1 : corner_count(shape);
        count = rows.count / rows_each;
        check_primitive_count(count, plural(shape));
        if (rows.count % rows_each != 0) {
            fail(GTS_BB_ERROR_ARGUMENT, "%zu vertices do not make whole %s", rows.count,
                 plural(shape));
        }
    } else {
        if (rows.count > UINT32_MAX) {
            fail(GTS_BB_ERROR_LIMIT, "%zu vertices are more than the limit of %u", rows.count,
                 UINT32_MAX);
        }
        count = elements->count;
        indices = read_indices(*elements, corner_count(shape), rows.count, plural(shape));
    }
    bounds = checked_bounds(shape, rows);
}

}  // namespace gts_bbox
