// Building, refitting and describing an index.
#include "index/index.hpp"

#include <algorithm>

#include "bvh/build/arrange.hpp"
#include "bvh/build/sah.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/input.hpp"

using namespace gts_bbox;

namespace {

GtsBBStatus create(const char* name, Shape shape, const GtsBBArray* coordinates,
                   const GtsBBArray* elements, const GtsBBOptions* options, GtsBBIndex** index) {
    return guarded(name, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        execution_from(options);
        result = new GtsBBIndex(shape, coordinates, elements);
    });
}

}  // namespace

GtsBBIndex::GtsBBIndex(Shape shape, const GtsBBArray* coordinates, const GtsBBArray* elements) {
    const auto [rows, count, indices] = Input(shape, coordinates, elements);
    const std::size_t corners = corner_count(shape);
    bvh_.shape = shape;
    row_count_ = rows.count;
    if (elements != nullptr) {
        is_used_.resize(rows.count);
        for (const std::uint32_t vertex : indices) is_used_[vertex] = true;
        if (std::find(is_used_.begin(), is_used_.end(), false) == is_used_.end()) is_used_.clear();
    }
    const Box3 bounds = bounds_in_use(rows);
    if (count == 0) return;

    bvh_ = arrange_by_area(shape, count, rows.points, indices.begin(), bounds);
    if (elements != nullptr) {
        slot_vertices_ = Buffer<std::uint32_t>(bvh_.ids.size() * corners);
        for (std::size_t slot = 0; slot < bvh_.ids.size(); ++slot) {
            const std::size_t id = bvh_.ids[slot] & ~padding_flag;
            for (std::size_t i = 0; i < corners; ++i) {
                slot_vertices_[slot * corners + i] = indices[id * corners + i];
            }
        }
    }
    fit(bvh_, rows.points, slot_vertices_.begin(), bounds);
}

Box3 GtsBBIndex::bounds_in_use(const PointRows& rows) const {
    Box3 bounds = Box3::empty();
    for (std::size_t i = 0; i < rows.count * (rows.points.is_paired ? 2 : 1); ++i) {
        if (is_used_.empty() || is_used_[i]) bounds.widen(rows.points[i]);
    }
    return bounds;
}

void GtsBBIndex::refit(const GtsBBArray* coordinates) {
    const PointRows rows = checked_coordinates(bvh_.shape, coordinates);
    if (rows.count != row_count_) {
        fail(GTS_BB_ERROR_ARGUMENT, "there are %zu %s, but the index was built from %zu",
             rows.count, rows_name(bvh_.shape), row_count_);
    }
    fit(bvh_, rows.points, slot_vertices_.begin(), bounds_in_use(rows));
    has_solid_ = false;
    solid_.reset();
}

const Bvh& GtsBBIndex::triangles(const char* name) const {
    if (bvh_.shape != Shape::triangle) {
        fail(GTS_BB_ERROR_KIND, "this query needs triangles, but %s holds %s", name,
             plural(bvh_.shape));
    }
    return bvh_;
}

const Solid& GtsBBIndex::solid() const {
    if (!has_solid_) {
        const std::scoped_lock lock(solid_mutex_);
        if (!solid_) solid_.emplace(triangles());
        has_solid_ = true;
    }
    return *solid_;
}

std::size_t GtsBBIndex::bytes() const {
    return sizeof *this + bvh_.bytes() + slot_vertices_.bytes() + is_used_.capacity() / 8 +
           (has_solid_ ? solid_->bytes() : 0);
}

const char* gts_bb_version(void) {
    return GTS_BBOX_VERSION_STRING;
}

GtsBBStatus gts_bb_index_new_triangles(const GtsBBArray* vertices, const GtsBBArray* triangles,
                                       const GtsBBOptions* options, GtsBBIndex** index) {
    return create(__func__, Shape::triangle, vertices, triangles, options, index);
}

GtsBBStatus gts_bb_index_new_segments(const GtsBBArray* vertices, const GtsBBArray* segments,
                                      const GtsBBOptions* options, GtsBBIndex** index) {
    return create(__func__, Shape::segment, vertices, segments, options, index);
}

GtsBBStatus gts_bb_index_new_points(const GtsBBArray* points, const GtsBBOptions* options,
                                    GtsBBIndex** index) {
    return create(__func__, Shape::point, points, nullptr, options, index);
}

GtsBBStatus gts_bb_index_new_boxes(const GtsBBArray* boxes, const GtsBBOptions* options,
                                   GtsBBIndex** index) {
    return create(__func__, Shape::box, boxes, nullptr, options, index);
}

void gts_bb_index_free(GtsBBIndex* index) {
    delete index;
}

GtsBBStatus gts_bb_index_refit(GtsBBIndex* index, const GtsBBArray* coordinates,
                               const GtsBBOptions* options) {
    return guarded(__func__, [&] {
        execution_from(options);
        required(index, "index").refit(coordinates);
    });
}

size_t gts_bb_index_count(const GtsBBIndex* index) {
    return index == nullptr ? 0 : index->bvh().size;
}

size_t gts_bb_index_bytes(const GtsBBIndex* index) {
    return index == nullptr ? 0 : index->bytes();
}

GtsBBStatus gts_bb_index_bounds(const GtsBBIndex* index, double* bounds) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").bvh();
        write_row(bounds, 0, bvh.size == 0 ? no_point : bvh.bounds.low);
        write_row(bounds, 1, bvh.size == 0 ? no_point : bvh.bounds.high);
    });
}
