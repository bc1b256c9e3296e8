// Building, refitting and describing an index.
#include "index/index.hpp"

#include "bvh/build/arrange.hpp"
#include "bvh/query/weld.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/input.hpp"
#include "runtime/team.hpp"

using namespace gts_bbox;

namespace {

/// Makes the triangles use the first vertex of each cluster, which they then also follow in a
/// refit.
void weld(Input& input, double tolerance, const Execution& execution) {
    check_primitive_count(input.rows.count, "vertices to weld");
    Buffer<Point> points(input.rows.count);
    for (std::size_t row = 0; row < points.size(); ++row) points[row] = input.rows.points[row];
    Buffer<Vertex> firsts = first_near_points(
        points, [&](std::size_t) { return tolerance; }, execution);
    for (std::uint32_t& index : input.indices) index = firsts[index];
    if (input.indices.size() == 0) input.indices = std::move(firsts);
}

GtsBBStatus create(const char* name, Shape shape, const GtsBBArray* coordinates,
                   const GtsBBArray* elements, const GtsBBOptions* options, GtsBBIndex** index) {
    return guarded(name, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        result = GtsBBIndex::make(shape, coordinates, elements, options).release();
    });
}

}  // namespace

std::unique_ptr<GtsBBIndex> GtsBBIndex::make(Shape shape, const GtsBBArray* coordinates,
                                             const GtsBBArray* elements,
                                             const GtsBBOptions* options) {
    const Call call(
        options, option::build_progress | (shape == Shape::triangle ? option::weld : option::none),
        1);
    call.execution().report(0, 1);
    // Helpers take a while to get going, so they start while the input is checked.
    const GtsBBArray& rows =
        elements != nullptr ? *elements : required(coordinates, rows_name(shape));
    const Team team(call.execution().threads_for(rows.count / primitives_per_thread));
    Input input(shape, coordinates, elements);
    if (call.options().weld > 0) weld(input, call.options().weld, call.execution());
    auto index = std::make_unique<GtsBBIndex>(shape, input, call.execution());
    call.execution().report(1, 1);
    return index;
}

GtsBBIndex::GtsBBIndex(Shape shape, const Input& input, const Execution& execution)
    : tree_({shape, input.count, input.rows.points, input.indices.begin()}, input.rows.count,
            input.bounds, execution),
      row_count_(input.rows.count) {}

void GtsBBIndex::refit(const GtsBBArray* coordinates, const GtsBBOptions* options) {
    const Call call(options, option::build_progress, 1);
    call.execution().report(0, 1);
    const PointRows rows = rows_of(bvh().shape, coordinates);
    if (rows.count != row_count_) {
        fail(GTS_BB_ERROR_ARGUMENT, "there are %zu %s, but the index was built from %zu",
             rows.count, rows_name(bvh().shape), row_count_);
    }
    tree_.move_to(rows.points, checked_bounds(bvh().shape, rows), call.execution());
    if (const Solid* solid = solid_.peek()) earlier_skin_ = solid->skin();
    solid_.reset();
    // The index has moved and is right, so the call can no longer fail. The next refit tries again.
    try {
        if (tree_.restore_speed(rows.points, call.execution())) earlier_skin_.reset();
        call.execution().report(1, 1);
    } catch (const std::bad_alloc&) {
        return;
    } catch (const Cancelled&) {
        return;
    }
}

const Bvh& GtsBBIndex::triangles(const char* name) const {
    if (bvh().shape != Shape::triangle) {
        fail(GTS_BB_ERROR_KIND, "this query needs triangles, but %s holds %s", name,
             plural(bvh().shape));
    }
    return bvh();
}

const Solid& GtsBBIndex::solid() const {
    return solid_.get([&] {
        const Bvh& mesh = triangles();
        const bool can_reuse = earlier_skin_ != nullptr && earlier_skin_->still_fits(mesh);
        return std::make_unique<Solid>(mesh,
                                       can_reuse ? earlier_skin_ : std::make_shared<Skin>(mesh));
    });
}

std::size_t GtsBBIndex::bytes() const {
    const Solid* solid = solid_.peek();
    const bool has_spare_skin =
        earlier_skin_ != nullptr && (solid == nullptr || solid->skin() != earlier_skin_);
    return sizeof *this + tree_.bytes() + (solid == nullptr ? 0 : solid->bytes()) +
           (has_spare_skin ? earlier_skin_->bytes() : 0);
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
    return guarded(__func__, [&] { required(index, "index").refit(coordinates, options); });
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
