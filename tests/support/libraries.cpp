#include "support/libraries.hpp"

#include <dlfcn.h>

#include <cstring>

namespace gts_bbox::test {
namespace {

template <class Function>
const void* home_of(Function* function) {
    Dl_info info{};
    if (dladdr(reinterpret_cast<void*>(function), &info) == 0) g_error("a function is missing");
    return info.dli_fbase;
}

template <class Item>
gint append(gpointer item, gpointer items) {
    static_cast<std::vector<Item*>*>(items)->push_back(static_cast<Item*>(item));
    return 0;
}

GtsObject garbage_header() {
    GtsObject header;
    std::memset(&header, 0xa5, sizeof header);
    return header;
}

}  // namespace

Library load(const char* path) {
    // gts-bbox binds its own calls at link time, so it needs no RTLD_DEEPBIND, which ASan refuses.
    void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) g_error("%s", dlerror());
    Library library;
#define GTS_BBOX_LOAD(name) \
    library.name = reinterpret_cast<decltype(library.name)>(dlsym(handle, "gts_" #name));
    GTS_BBOX_MODULE(GTS_BBOX_LOAD)
    GTS_BBOX_LOAD(bb_tree_freeze)
    GTS_BBOX_LOAD(bb_tree_thaw)
#undef GTS_BBOX_LOAD
    return library;
}

const Library& stock() {
    static const Library library = [] {
        const Library loaded = load("libgts-0.7.so.5");
        if (home_of(dlsym(RTLD_DEFAULT, "gts_bbox_new")) != home_of(loaded.bbox_new)) {
            g_error("libgts would call into gts-bbox");
        }
        return loaded;
    }();
    return library;
}

const Library& ours() {
    static const Library library = [] {
        const Library loaded = load(GTS_BBOX_LIBRARY);
#define GTS_BBOX_COMPARE(name)                         \
    if (home_of(loaded.name) == home_of(stock().name)) \
        g_error("gts_" #name " is compared with itself");
        GTS_BBOX_MODULE(GTS_BBOX_COMPARE)
#undef GTS_BBOX_COMPARE
        return loaded;
    }();
    return library;
}

Owned<GtsSurface> surface_of(const Mesh& mesh) {
    Owned<GtsSurface> surface(gts_surface_new(gts_surface_class(), gts_face_class(),
                                              gts_edge_class(), gts_vertex_class()));
    std::vector<GtsVertex*> vertices;
    vertices.reserve(mesh.vertices.size());
    for (const Point& p : mesh.vertices) {
        vertices.push_back(gts_vertex_new(gts_vertex_class(), p[0], p[1], p[2]));
    }
    Random random(mesh.faces.size());
    const auto edge = [&](std::uint32_t from, std::uint32_t to) {
        if (random.one_in(2)) std::swap(from, to);
        GtsSegment* known = gts_vertices_are_connected(vertices[from], vertices[to]);
        return known != nullptr ? GTS_EDGE(known)
                                : gts_edge_new(gts_edge_class(), vertices[from], vertices[to]);
    };
    for (const auto& [a, b, c] : mesh.faces) {
        const std::array edges{edge(a, b), edge(b, c), edge(c, a)};
        gts_surface_add_face(surface.get(),
                             gts_face_new(gts_face_class(), edges[0], edges[1], edges[2]));
    }
    for (GtsVertex* vertex : vertices) {
        if (vertex->segments == nullptr) gts_object_destroy(GTS_OBJECT(vertex));
    }
    return surface;
}

std::vector<GtsTriangle*> faces_of(GtsSurface* surface) {
    std::vector<GtsTriangle*> faces;
    gts_surface_foreach_face(surface, append<GtsTriangle>, &faces);
    return faces;
}

std::vector<GtsSegment*> edges_of(GtsSurface* surface) {
    std::vector<GtsSegment*> edges;
    gts_surface_foreach_edge(surface, append<GtsSegment>, &edges);
    return edges;
}

GtsPoint stack_point(const Point& p) {
    return {garbage_header(), p[0], p[1], p[2]};
}

GtsBBox stack_box(const Box3& box) {
    const auto& [low, high] = box;
    return {garbage_header(), nullptr, low[0], low[1], low[2], high[0], high[1], high[2]};
}

}  // namespace gts_bbox::test
