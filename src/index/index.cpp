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
/// refit. Returns the indices that they had.
Buffer<std::uint32_t> weld(Input& input, double tolerance, const Execution& execution) {
    check_primitive_count(input.rows.count, "vertices to weld");
    Buffer<Point> points(input.rows.count);
    for (std::size_t row = 0; row < points.size(); ++row) points[row] = input.rows.points[row];
    Buffer<Vertex> firsts = first_near_points(
        points, [&](std::size_t) { return tolerance; }, execution);
    auto given = Buffer<std::uint32_t>::copy_of(input.indices);
    for (std::uint32_t& index : input.indices) index = firsts[index];
    if (input.indices.empty() && input.count > 0) input.indices = std::move(firsts);
    return given;
}

Rule checked_rule(std::int32_t rule) {
    switch (rule) {
        case GTS_BB_RULE_AUTO:
            return Rule::automatic;
        case GTS_BB_RULE_NONZERO:
            return Rule::nonzero;
        case GTS_BB_RULE_PARITY:
            return Rule::parity;
        case GTS_BB_RULE_FILLED:
            return Rule::filled;
        default:
            fail(GTS_BB_ERROR_ARGUMENT, "rule is %d, which is not a GtsBBRule that can be chosen",
                 rule);
    }
}

GtsBBStatus create(const char* name, Shape shape, const GtsBBArray* coordinates,
                   const GtsBBArray* elements, const GtsBBOptions* options, GtsBBIndex** index,
                   std::int32_t rule = GTS_BB_RULE_AUTO) {
    return guarded(name, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        result =
            GtsBBIndex::make(shape, coordinates, elements, options, checked_rule(rule)).release();
    });
}

}  // namespace

std::unique_ptr<GtsBBIndex> GtsBBIndex::make(Shape shape, const GtsBBArray* coordinates,
                                             const GtsBBArray* elements,
                                             const GtsBBOptions* options, Rule rule) {
    const Call call(
        options, option::build_progress | (shape == Shape::triangle ? option::weld : option::none),
        1);
    call.execution().report(0, 1);
    // Helpers take a while to get going, so they start while the input is checked.
    const GtsBBArray& rows =
        elements != nullptr ? *elements : required(coordinates, rows_name(shape));
    const Team team(call.execution().threads_for(rows.count / primitives_per_thread));
    Input input(shape, coordinates, elements);
    Recipe recipe{rule, call.options().weld, elements != nullptr, {}};
    if (recipe.weld > 0) recipe.unwelded_indices = weld(input, recipe.weld, call.execution());
    RefittableBvh tree({shape, input.count, input.rows.points, input.indices.begin()},
                       input.rows.count, input.bounds, call.execution());
    auto index =
        std::make_unique<GtsBBIndex>(std::make_shared<Model>(std::move(tree), std::move(recipe)));
    call.execution().report(1, 1);
    return index;
}

void GtsBBIndex::refit(const GtsBBArray* coordinates, const GtsBBOptions* options) {
    const Call call(options, option::build_progress, 1);
    call.execution().report(0, 1);
    const Shape shape = bvh().shape;
    const PointRows rows = rows_of(shape, coordinates);
    if (rows.count != model_->tree().row_count()) {
        fail(GTS_BB_ERROR_ARGUMENT, "there are %zu %s, but the index was built from %zu",
             rows.count, rows_name(shape), model_->tree().row_count());
    }
    const Box3 bounds = checked_bounds(shape, rows);
    if (model_.use_count() > 1)
        fail(GTS_BB_ERROR_ARGUMENT,
             "a scene uses this index, or a mechanism or another handle does; remove its parts "
             "first");
    const Change change(is_changing_);
    model_->move_to(rows.points, bounds, call.execution());
    // The index has moved and is right, so the call can no longer fail. The next refit tries again.
    try {
        model_->restore_speed(rows.points, call.execution());
        call.execution().report(1, 1);
    } catch (const std::bad_alloc&) {
        return;
    } catch (const Cancelled&) {
        return;
    }
}

void GtsBBIndex::reject_kind(const char* name) const {
    fail(GTS_BB_ERROR_KIND, "this query needs triangles, but %s holds %s", name,
         plural(bvh().shape));
}

const char* gts_bb_version(void) {
    return GTS_BBOX_VERSION_STRING;
}

GtsBBStatus gts_bb_index_new_triangles(const GtsBBArray* vertices, const GtsBBArray* triangles,
                                       const GtsBBOptions* options, GtsBBIndex** index) {
    return create(__func__, Shape::triangle, vertices, triangles, options, index);
}

GtsBBStatus gts_bb_index_new_triangles_with_rule(const GtsBBArray* vertices,
                                                 const GtsBBArray* triangles, int32_t rule,
                                                 const GtsBBOptions* options, GtsBBIndex** index) {
    return create(__func__, Shape::triangle, vertices, triangles, options, index, rule);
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
    return index == nullptr ? 0 : index->count();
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

GtsBBStatus gts_bb_index_describe(const GtsBBIndex* index, int32_t* kind, size_t* rows) {
    return guarded(__func__, [&] {
        static_assert(static_cast<int>(Shape::segment) == GTS_BB_SEGMENTS &&
                      static_cast<int>(Shape::box) == GTS_BB_BOXES);
        const Model& model = required(index, "index").model();
        write_row(kind, 0, static_cast<std::int32_t>(model.bvh().shape));
        write_row(rows, 0, model.tree().row_count());
    });
}

GtsBBStatus gts_bb_index_vertices(const GtsBBIndex* index, double* vertices) {
    return guarded(__func__, [&] {
        const Model& model = required(index, "index").model();
        if (vertices != nullptr) model.tree().copy_coordinates(vertices);
    });
}

GtsBBStatus gts_bb_index_faces(const GtsBBIndex* index, int64_t* faces) {
    return guarded(__func__, [&] {
        const Model& model = required(index, "index").model();
        const Bvh& bvh = model.bvh();
        if (bvh.shape == Shape::point || bvh.shape == Shape::box)
            fail(GTS_BB_ERROR_KIND, "index holds %s, which have no faces", plural(bvh.shape));
        if (faces == nullptr) return;
        if (!model.recipe().has_indices)
            return std::iota(faces, faces + bvh.size * corner_count(bvh.shape), 0);
        if (model.recipe().weld > 0) {
            std::ranges::copy(model.recipe().unwelded_indices, faces);
        } else {
            std::ranges::copy(model.tree().indices(), faces);
        }
    });
}
