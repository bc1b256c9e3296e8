// A GtsSurface made from arrays, for programs without libgts.
#include <deque>
#include <vector>

#include "gts/compat/coordinates.hpp"
#include "index/error.hpp"
#include "index/input.hpp"
#include "topology/edges.hpp"

using namespace gts_bbox;

namespace {

/// Owns all its objects. None has a class.
class ArraySurface : public GtsSurface {
public:
    explicit ArraySurface(const Input& input)
        : GtsSurface{}, vertices_(input.rows.count), faces_(input.count), links_(3 * input.count) {
        const auto point = [&](std::size_t row) { return input.rows.points[row]; };
        for (std::size_t row = 0; row < vertices_.size(); ++row)
            set_point(&vertices_[row].p, point(row));
        const Buffer<Vertex> merged = first_equal_points(vertices_.size(), point);
        Buffer<Face> corners(input.count);
        for (std::size_t i = 0; i < 3 * input.count; ++i) {
            corners[i / 3][i % 3] = merged[input.indices.size() == 0 ? i : input.indices[i]];
        }
        EdgeTable(corners, vertices_.size()).for_each([&](std::span<const HalfEdge> uses) {
            add_edge(corners, uses);
        });

        // Hashing by row makes the order of the faces, and so each sum, the same in every run.
        faces = g_hash_table_new(
            [](gconstpointer face) {
                return GPOINTER_TO_UINT(static_cast<const GtsObject*>(face)->reserved);
            },
            nullptr);
        for (std::size_t row = 0; row < faces_.size(); ++row) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            faces_[row].triangle.object.reserved = GSIZE_TO_POINTER(row);
            if (!repeats_a_vertex(corners[row])) g_hash_table_add(faces, &faces_[row]);
        }
    }
    ArraySurface(const ArraySurface&) = delete;
    ArraySurface& operator=(const ArraySurface&) = delete;
    ~ArraySurface() { g_hash_table_destroy(faces); }

private:
    void add_edge(std::span<const Face> corners, std::span<const HalfEdge> uses) {
        GtsEdge& edge = edges_.emplace_back();
        edge.segment.v1 = &vertices_[start_of(corners, uses[0])];
        edge.segment.v2 = &vertices_[end_of(corners, uses[0])];
        for (const HalfEdge use : uses) {
            GtsTriangle& triangle = faces_[use / 3].triangle;
            *std::array{&triangle.e1, &triangle.e2, &triangle.e3}[use % 3] = &edge;
            links_[use] = {&triangle, edge.triangles};
            edge.triangles = &links_[use];
        }
    }

    std::vector<GtsVertex> vertices_;
    std::deque<GtsEdge> edges_;
    std::vector<GtsFace> faces_;
    std::vector<GSList> links_;
};

}  // namespace

GtsBBStatus gts_bb_surface_new(const GtsBBArray* vertices, const GtsBBArray* triangles,
                               GtsSurface** surface) {
    return guarded(G_STRFUNC, [&] {
        GtsSurface*& result = cleared_output(surface, "surface");
        result = new ArraySurface(Input(Shape::triangle, vertices, triangles));
    });
}

void gts_bb_surface_free(GtsSurface* surface) {
    delete static_cast<ArraySurface*>(surface);
}
