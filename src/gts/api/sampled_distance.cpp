// Distance statistics over the samples of a segment, a triangle, a surface or its boundary.
#include "gts/accel/distance_target.hpp"
#include "gts/api/point_distance.hpp"
#include "gts/compat/box_arithmetic.hpp"
#include "gts/compat/faces.hpp"
#include "gts/compat/object.hpp"
#include "gts/compat/range.hpp"
#include "gts/compat/samples.hpp"

using namespace gts_bbox;

namespace {

/// Bounds the memory of a bulk call, at about 50 bytes a point.
constexpr std::size_t points_per_batch = std::size_t{1} << 20;

template <class Element>
struct Part {
    Element element;
    double weight;
    double sample_count;
};

struct Request {
    const char* function;
    DistanceTarget& target;
    double delta;
};

/// Sets each part's sample count, and returns their sum; or nothing if that is too many.
template <class Element>
std::optional<std::size_t> count_all(std::span<Part<Element>> parts, double delta) {
    const auto count_with = [&](auto count) {
        parallel_for(parts.size(), triangles_per_run, {}, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                parts[i].sample_count = count(parts[i].element);
        });
        double sum = 0;
        for (const auto& part : parts) sum += part.sample_count;
        return sum;
    };
    // Counting exactly takes a step for each row, so a hopeless request is turned down first.
    if (count_with([&](const Element& e) { return fewest_samples(e, delta); }) > max_samples)
        return {};
    const double total = count_with([&](const Element& e) { return count_samples(e, delta); });
    if (total > max_samples) return {};
    return static_cast<std::size_t>(total);
}

/// Calls `consume(value)` with the distance at every sample, in order.
template <class Element, class Consume>
void measure_samples(const Request& request, std::span<Part<Element>> parts, std::size_t total,
                     Consume consume) {
    const auto for_all_samples = [&](auto visit) {
        for (const auto& part : parts) for_each_sample(part.element, request.delta, visit);
    };
    DistanceTarget& target = request.target;
    if (!target.prepare_for(total)) {
        const OwnedPoint sample = new_point();
        for_all_samples([&](const Point& p) {
            set_point(sample.get(), p);
            consume(point_distance(target.tree(), sample.get(), target.distance(), false).distance);
        });
        return;
    }
    Buffer<Point> points(std::min(total, points_per_batch));
    Buffer<double> values(points.size());
    std::size_t filled = 0;
    const auto flush = [&] {
        target.measure({points.begin(), filled}, {values.begin(), filled});
        for (std::size_t i = 0; i < filled; ++i) consume(values[i]);
        filled = 0;
    };
    for_all_samples([&](const Point& p) {
        if (filled == points.size()) flush();
        points[filled++] = p;
    });
    flush();
}

/// Calls `consume(range, weight)` for each part in turn. Returns false, after a critical, if there
/// are too many samples.
template <class Element, class Consume>
bool measure_parts(const Request& request, std::span<Part<Element>> parts, Consume consume) {
    const std::optional<std::size_t> total = count_all(parts, request.delta);
    if (!total) {
        g_critical("%s: delta asks for more samples than a GtsRange can count", request.function);
        return false;
    }
    auto part = parts.begin();
    GtsRange range = empty_range;
    measure_samples(request, parts, *total, [&](double value) {
        add_value(range, value);
        if (range.n < part->sample_count) return;
        finish(range, range.n);
        consume(range, part->weight);
        range = empty_range;
        ++part;
    });
    return true;
}

template <class Element>
GtsRange range_over(const Request& request, const Element& element) {
    Part<Element> part{element, 1, 0};
    GtsRange result = refused_range;
    measure_parts<Element>(request, {&part, 1},
                           [&](const GtsRange& range, double) { result = range; });
    return result;
}

/// Here the request's delta is a fraction of the tree's diagonal.
template <class Element>
GtsRange weighted_range_over(Request request, std::span<Part<Element>> parts) {
    request.delta *= sqrt(diagonal2(request.target.bounds()));
    if (!parts.empty() && !(request.delta > 0)) {
        g_critical("%s: the box of the tree has no diagonal to take a fraction of",
                   request.function);
        return refused_range;
    }
    GtsRange result = empty_range;
    double total_weight = 0;
    if (!measure_parts(request, parts, [&](const GtsRange& range, double weight) {
            add_weighted(result, range, weight);
            total_weight += weight;
        })) {
        return refused_range;
    }
    finish(result, total_weight);
    return result;
}

GtsRange range_over_faces(const Request& request, const Faces& faces) {
    Buffer<Part<Triangle>> parts(faces.size());
    for_each_triangle_in_parallel(faces, [&](std::size_t i, const GtsTriangle* face) {
        parts[i] = {oriented_corners(face), area_of(face), 0};
    });
    return weighted_range_over<Triangle>(request, parts);
}

GtsRange range_over_boundary(const Request& request, const Faces& faces) {
    std::vector<Part<Segment>> parts;
    for (gpointer edge : boundary_edges(faces)) {
        const Segment ends = ends_of(static_cast<GtsSegment*>(edge));
        parts.push_back({ends, as_libgts::norm(ends[1] - ends[0]), 0});
    }
    return weighted_range_over<Segment>(request, parts);
}

}  // namespace

void gts_bb_tree_segment_distance(GNode* tree, GtsSegment* s, GtsBBoxDistFunc distance,
                                  gdouble delta, GtsRange* range) {
    g_return_if_fail(tree != NULL);
    g_return_if_fail(s != NULL);
    g_return_if_fail(distance != NULL);
    g_return_if_fail(delta > 0.);
    g_return_if_fail(range != NULL);
    DistanceTarget target(tree, distance);
    *range = range_over({G_STRFUNC, target, delta}, ends_of(s));
}

void gts_bb_tree_triangle_distance(GNode* tree, GtsTriangle* t, GtsBBoxDistFunc distance,
                                   gdouble delta, GtsRange* range) {
    g_return_if_fail(tree != NULL);
    g_return_if_fail(t != NULL);
    g_return_if_fail(distance != NULL);
    g_return_if_fail(delta > 0.);
    g_return_if_fail(range != NULL);
    DistanceTarget target(tree, distance);
    *range = range_over({G_STRFUNC, target, delta}, oriented_corners(t));
}

void gts_bb_tree_surface_distance(GNode* tree, GtsSurface* s, GtsBBoxDistFunc distance,
                                  gdouble delta, GtsRange* range) {
    g_return_if_fail(tree != NULL);
    g_return_if_fail(s != NULL);
    g_return_if_fail(delta > 0. && delta < 1.);
    g_return_if_fail(range != NULL);
    g_return_if_fail(distance != NULL);
    DistanceTarget target(tree, distance);
    *range = range_over_faces({G_STRFUNC, target, delta}, Faces(s));
}

void gts_bb_tree_surface_boundary_distance(GNode* tree, GtsSurface* s, GtsBBoxDistFunc distance,
                                           gdouble delta, GtsRange* range) {
    g_return_if_fail(tree != NULL);
    g_return_if_fail(s != NULL);
    g_return_if_fail(delta > 0. && delta < 1.);
    g_return_if_fail(range != NULL);
    g_return_if_fail(distance != NULL);
    DistanceTarget target(tree, distance);
    *range = range_over_boundary({G_STRFUNC, target, delta}, Faces(s));
}

// Weak, because libgts.a has it in one object with all the other functions of surfaces.
[[gnu::weak]] void gts_surface_distance(GtsSurface* s1, GtsSurface* s2, gdouble delta,
                                        GtsRange* face_range, GtsRange* boundary_range) {
    g_return_if_fail(s1 != NULL);
    g_return_if_fail(s2 != NULL);
    g_return_if_fail(delta > 0. && delta < 1.);
    g_return_if_fail(face_range != NULL);
    g_return_if_fail(boundary_range != NULL);
    plain_box_class();  // for the debug line
    const Libgts* gts = libgts();
    const bool has_distances = gts != nullptr && gts->triangle_distance != nullptr;
    const Faces from(s1);
    const Faces to(s2);
    if (to.empty()) {
        reset(*face_range);
    } else {
        DistanceTarget target(
            {to.begin(), to.end()}, Shape::triangle,
            has_distances ? gts->triangle_distance : gts_bb_point_triangle_distance);
        *face_range = range_over_faces({G_STRFUNC, target, delta}, from);
    }
    if (const std::vector<gpointer> edges = boundary_edges(to); edges.empty()) {
        reset(*boundary_range);
    } else {
        DistanceTarget target(
            edges, Shape::segment,
            has_distances ? gts->segment_distance : gts_bb_point_segment_distance);
        *boundary_range = range_over_boundary({G_STRFUNC, target, delta}, from);
    }
}
