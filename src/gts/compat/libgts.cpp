#include "gts/compat/libgts.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <mutex>
#include <span>

// Weak references find a libgts that was linked with the program, even statically.
extern "C" {
[[gnu::weak]] GtsObjectClass* gts_object_class();
[[gnu::weak]] GtsObjectClass* gts_point_class();
[[gnu::weak]] gpointer gts_object_class_new(GtsObjectClass*, GtsObjectClassInfo*);
[[gnu::weak]] GtsPoint* gts_point_new(GtsObjectClass*, gdouble, gdouble, gdouble);
[[gnu::weak]] gint gts_point_orientation_3d_sos(GtsPoint*, GtsPoint*, GtsPoint*, GtsPoint*);
[[gnu::weak]] GtsSurface* gts_surface_new(GtsObjectClass*, GtsFaceClass*, GtsEdgeClass*,
                                          GtsVertexClass*);
[[gnu::weak]] void gts_surface_add_face(GtsSurface*, GtsFace*);
[[gnu::weak]] gdouble gts_point_triangle_distance(GtsPoint*, gpointer);
[[gnu::weak]] gdouble gts_point_triangle_distance2(GtsPoint*, gpointer);
[[gnu::weak]] gdouble gts_point_segment_distance(GtsPoint*, gpointer);
[[gnu::weak]] gdouble gts_point_segment_distance2(GtsPoint*, gpointer);
}

namespace gts_bbox {
namespace {

struct Found {
    Libgts functions;
    /// Each function as the program sees it, and as libgts does: in a non-PIE program they differ.
    std::array<KnownDistance, 8> distances;
};

const void* home_of(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) == 0 ? nullptr : info.dli_fbase;
}

/// A non-PIE program has one for each library function whose address it takes.
bool is_stub(const void* function) {
    Dl_info info{};
    void* symbol = nullptr;
    return dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) != 0 && symbol != nullptr &&
           static_cast<ElfW(Sym)*>(symbol)->st_shndx == SHN_UNDEF;
}

/// Whether the program, or any library in it, has its own version of a function that libgts's
/// distances run through. That code must see the real objects, on the calling thread.
bool has_replaced_distances(const void* libgts_home) {
    GPtrArray* paths = g_ptr_array_new_with_free_func(g_free);
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* all) {
            g_ptr_array_add(static_cast<GPtrArray*>(all), g_strdup(info->dlpi_name));
            return 0;
        },
        paths);
    bool is_replaced = false;
    for (gpointer path : std::span(paths->pdata, paths->len)) {
        void* handle = dlopen(static_cast<const char*>(path), RTLD_LAZY | RTLD_NOLOAD);
        if (handle == nullptr) continue;
        for (const char* name : {"gts_point_triangle_distance", "gts_point_triangle_distance2",
                                 "gts_point_segment_distance", "gts_point_segment_distance2",
                                 "gts_point_distance2", "gts_triangle_vertices_edges"}) {
            const void* function = dlsym(handle, name);
            is_replaced = is_replaced || (function != nullptr && !is_stub(function) &&
                                          home_of(function) != libgts_home);
        }
        dlclose(handle);
    }
    g_ptr_array_unref(paths);
    return is_replaced;
}

std::optional<Found> search() {
    // Only its handle finds a libgts that came later with RTLD_LOCAL, as under Python. The handle
    // stays open, since our classes will point into that library.
    void* handle = dlopen("libgts-0.7.so.5", RTLD_LAZY | RTLD_NOLOAD);
    const auto in_handle = [&]<class Function>(const char* name, Function* otherwise) {
        return handle == nullptr ? otherwise : reinterpret_cast<Function*>(dlsym(handle, name));
    };
    Found found{};
    Libgts& gts = found.functions;
    gts.object_class = in_handle("gts_object_class", gts_object_class);
    gts.point_class = in_handle("gts_point_class", gts_point_class);
    gts.object_class_new = in_handle("gts_object_class_new", gts_object_class_new);
    if (gts.object_class == nullptr || gts.object_class_new == nullptr) return {};
    gts.point_new = in_handle("gts_point_new", gts_point_new);
    gts.orientation = in_handle("gts_point_orientation_3d_sos", gts_point_orientation_3d_sos);
    gts.surface_new = in_handle("gts_surface_new", gts_surface_new);
    gts.surface_add_face = in_handle("gts_surface_add_face", gts_surface_add_face);
    gts.box_class = in_handle("gts_bbox_class", gts.box_class);
    gts.tree_new = in_handle("gts_bb_tree_new", gts.tree_new);
    gts.tree_destroy = in_handle("gts_bb_tree_destroy", gts.tree_destroy);

    auto* next = found.distances.begin();
    const auto add = [&](const char* name, GtsBBoxDistFunc linked, Shape shape, bool is_squared) {
        const GtsBBoxDistFunc own = in_handle(name, linked);
        *next++ = {linked, shape, is_squared};
        *next++ = {own, shape, is_squared};
        return linked != nullptr ? linked : own;
    };
    gts.triangle_distance =
        add("gts_point_triangle_distance", gts_point_triangle_distance, Shape::triangle, false);
    gts.segment_distance =
        add("gts_point_segment_distance", gts_point_segment_distance, Shape::segment, false);
    add("gts_point_triangle_distance2", gts_point_triangle_distance2, Shape::triangle, true);
    add("gts_point_segment_distance2", gts_point_segment_distance2, Shape::segment, true);
    // Without the class of points, a static libgts has none of its distances linked in either.
    if (gts.point_class == nullptr ||
        has_replaced_distances(home_of(reinterpret_cast<void*>(gts.object_class_new)))) {
        found.distances = {};
    }
    return found;
}

unsigned long long libraries_ever_loaded() {
    unsigned long long count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* result) {
            *static_cast<unsigned long long*>(result) = info->dlpi_adds;
            return 1;
        },
        &count);
    return count;
}

const Found* find() {
    static Found found;
    static std::atomic<bool> is_found;
    static std::atomic<unsigned long long> searched_at;
    static std::mutex publishing;

    if (is_found) return &found;
    const unsigned long long loaded = libraries_ever_loaded();
    if (searched_at == loaded) return nullptr;
    // No lock of ours is held while the loader takes its own.
    const std::optional<Found> result = search();
    dlerror();  // leave no error behind for the program to find
    if (!result) {
        searched_at = loaded;
        return nullptr;
    }
    const std::scoped_lock lock(publishing);
    if (!is_found) found = *result;
    is_found = true;
    return &found;
}

}  // namespace

const Libgts* libgts() {
    const Found* found = find();
    return found == nullptr ? nullptr : &found->functions;
}

std::optional<KnownDistance> recognise(GtsBBoxDistFunc function) {
    if (function == gts_bb_point_triangle_distance) return {{function, Shape::triangle, false}};
    if (function == gts_bb_point_segment_distance) return {{function, Shape::segment, false}};
    if (const Found* found = find()) {
        for (const KnownDistance& known : found->distances) {
            if (known.function == function) return known;
        }
    }
    return {};
}

}  // namespace gts_bbox
