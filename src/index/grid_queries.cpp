// The index API's queries on grids.
#include "bvh/solid/grid.hpp"
#include "index/call.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

class CheckedGrid {
public:
    explicit CheckedGrid(const GtsBBGrid* given) {
        const GtsBBGrid& grid = required(given, "grid");
        check_size(given, "grid");
        std::ptrdiff_t bytes = sizeof(double);
        for (const std::size_t length : grid.shape) {
            if (__builtin_mul_overflow(bytes, length, &bytes))
                fail(GTS_BB_ERROR_LIMIT, "the size of the grid overflows");
        }
        cells_ = bytes / sizeof(double);
        for (std::size_t k = 0; k < 3; ++k) {
            check_positive(grid.spacing[k], "spacing");
            const auto coordinate = [&](std::size_t i) {
                return grid.origin[k] +
                       (static_cast<double>(grid.first[k]) + static_cast<double>(i)) *
                           grid.spacing[k];
            };
            if (!is_in_range(grid.origin[k]) || !is_in_range(grid.spacing[k]) ||
                !is_in_range(coordinate(0)) || !is_in_range(coordinate(grid.shape[k]))) {
                fail(GTS_BB_ERROR_GEOMETRY,
                     "the grid has a coordinate that is not finite, or is beyond %g",
                     max_coordinate);
            }
            coordinates_[k] = Buffer<double>(cells_ == 0 ? 0 : grid.shape[k]);
            for (std::size_t i = 0; i < coordinates_[k].size(); ++i)
                coordinates_[k][i] = coordinate(i);
        }
    }

    [[nodiscard]] std::size_t cells() const { return cells_; }
    [[nodiscard]] GridAxes axes() const {
        return {coordinates_[0], coordinates_[1], coordinates_[2]};
    }

private:
    std::size_t cells_;
    std::array<Buffer<double>, 3> coordinates_;
};

}  // namespace

GtsBBStatus gts_bb_index_contains_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                       const GtsBBOptions* options, uint8_t* inside) {
    return guarded(__func__, [&] {
        const GtsBBIndex& mesh = required(index, "index");
        const CheckedGrid checked(grid);
        const Call call(options, option::none, checked.cells());
        const Solid& solid = mesh.solid();
        if (inside != nullptr) contains_grid(solid, checked.axes(), call.execution(), inside);
    });
}

GtsBBStatus gts_bb_index_signed_distance_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                              double max_distance, int32_t type,
                                              const GtsBBOptions* options, void* distances) {
    return guarded(__func__, [&] {
        const GtsBBIndex& mesh = required(index, "index");
        const CheckedGrid checked(grid);
        check_not_negative(max_distance, "max_distance");
        if (type != GTS_BB_DOUBLE && type != GTS_BB_FLOAT) {
            fail(GTS_BB_ERROR_ARGUMENT, "type is %d, which is not GTS_BB_DOUBLE or GTS_BB_FLOAT",
                 type);
        }
        const Call call(options, option::sign, checked.cells());
        const Solid& solid = mesh.solid();
        const auto fill = [&](auto* cells) {
            signed_distance_grid(solid, call.sign_rule(), checked.axes(), max_distance,
                                 call.execution(), cells);
        };
        if (distances == nullptr) return;
        if (type == GTS_BB_FLOAT) return fill(static_cast<float*>(distances));
        fill(static_cast<double*>(distances));
    });
}
