#include "gts/compat/faces.hpp"

#include <cstring>

#include "runtime/buffer.hpp"

namespace gts_bbox {
namespace {

/// Whether a triangle is a GtsFace, or has no class to say otherwise.
bool is_face(const GtsTriangle* triangle) {
    const GtsObjectClass* klass = triangle->object.klass;
    if (klass == nullptr) return true;
    while (klass != nullptr && std::strcmp(klass->info.name, "GtsFace") != 0) {
        klass = klass->parent_class;
    }
    return klass != nullptr;
}

bool is_boundary(const GtsEdge* edge, const GtsTriangle* own_face) {
    for (const GSList* link = edge->triangles; link != nullptr; link = link->next) {
        const auto* other = static_cast<GtsTriangle*>(link->data);
        if (other != own_face &&
            (other->object.klass == own_face->object.klass || is_face(other))) {
            return false;
        }
    }
    return true;
}

}  // namespace

// A boundary edge has one face, so none is met twice.
std::vector<gpointer> boundary_edges(const Faces& faces) {
    Buffer<std::array<bool, 3>> are_boundary(faces.size());
    const auto edges_at = [&](std::size_t i) {
        return edges_of(static_cast<GtsTriangle*>(faces[i]));
    };
    for_each_triangle_in_parallel(faces, [&](std::size_t i, const GtsTriangle* face) {
        for (const GtsEdge* soon : edges_at(std::min(i + 4, faces.size() - 1))) {
            __builtin_prefetch(soon->triangles);
        }
        for (std::size_t k = 0; k < 3; ++k) are_boundary[i][k] = is_boundary(edges_at(i)[k], face);
    });
    std::vector<gpointer> edges;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        for (std::size_t k = 0; k < 3; ++k) {
            if (are_boundary[i][k]) edges.push_back(edges_at(i)[k]);
        }
    }
    return edges;
}

}  // namespace gts_bbox
