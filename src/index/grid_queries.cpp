// The index API's queries on grids.
#include "index/call.hpp"
#include "index/error.hpp"
#include "index/index.hpp"
#include "solid/grid/grid.hpp"

using namespace gts_bbox;

namespace {

Grid checked_grid(const GtsBBGrid* given) {
    const GtsBBGrid grid = read_sized(required(given, "grid"), "grid");
    std::ptrdiff_t bytes = sizeof(double);
    for (const std::size_t length : grid.shape) {
        if (__builtin_mul_overflow(bytes, length, &bytes))
            fail(GTS_BB_ERROR_LIMIT, "the size of the grid overflows");
    }
    Grid axes{};
    for (std::size_t k = 0; k < 3; ++k) {
        if (!std::islessgreater(grid.spacing[k], 0.0))
            fail(GTS_BB_ERROR_ARGUMENT, "spacing is %g, but must be more or less than 0",
                 grid.spacing[k]);
        const GridAxis& axis = axes[k] = {grid.origin[k], grid.spacing[k],
                                          static_cast<double>(grid.first[k]), grid.shape[k]};
        if (!is_in_range(axis.origin) || !is_in_range(axis.spacing) ||
            (axis.size > 0 && (!is_in_range(axis[0]) || !is_in_range(axis[axis.size - 1])))) {
            fail(GTS_BB_ERROR_GEOMETRY,
                 "the grid has a coordinate that is not finite, or is beyond %g", max_coordinate);
        }
    }
    return axes;
}

}  // namespace

GtsBBStatus gts_bb_index_contains_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                       const GtsBBOptions* options, uint8_t* inside) {
    return guarded(__func__, [&] {
        const GtsBBIndex& mesh = required(index, "index");
        const Grid cells = checked_grid(grid);
        const Call call(options, option::none, cells.cell_count());
        const Solid& solid = mesh.solid();
        if (inside != nullptr) contains_grid(solid, cells, call.execution(), inside);
    });
}

GtsBBStatus gts_bb_index_signed_distance_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                              double max_distance, int32_t type,
                                              const GtsBBOptions* options, void* distances) {
    return guarded(__func__, [&] {
        const GtsBBIndex& mesh = required(index, "index");
        const Grid cells = checked_grid(grid);
        check_not_negative(max_distance, "max_distance");
        if (type != GTS_BB_DOUBLE && type != GTS_BB_FLOAT) {
            fail(GTS_BB_ERROR_ARGUMENT, "type is %d, which is not GTS_BB_DOUBLE or GTS_BB_FLOAT",
                 type);
        }
        const Call call(options, option::sign, cells.cell_count());
        const NormalSign* normals = mesh.normals_for(call);
        const Signs signs{normals, normals == nullptr ? &mesh.surface() : nullptr};
        const auto fill = [&](auto* values) {
            signed_distance_grid(signs, cells, max_distance, call.execution(), values);
        };
        if (distances == nullptr) return;
        if (type == GTS_BB_FLOAT) return fill(static_cast<float*>(distances));
        fill(static_cast<double*>(distances));
    });
}

GtsBBStatus gts_bb_index_overlap_grid(const GtsBBIndex* index, const GtsBBGrid* grid,
                                      const GtsBBOptions* options, uint8_t* marks) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").bvh();
        const Grid cells = checked_grid(grid);
        const Call call(options, option::none, cells.cell_count());
        if (marks != nullptr) overlap_grid(bvh, cells, call.execution(), marks);
    });
}
