#include <dlfcn.h>
#include <link.h>

#include "gts/compat/coordinates.hpp"
#include "gts/compat/loader.hpp"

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

namespace gts_bbox::loader {
namespace {

const void* home_of(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) == 0 ? nullptr : info.dli_fbase;
}

/// A non-PIE program has one for each library function whose address it takes. Only glibc tells.
bool is_stub([[maybe_unused]] const void* function) {
#ifdef __GLIBC__
    Dl_info info{};
    void* symbol = nullptr;
    return dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) != 0 && symbol != nullptr &&
           static_cast<ElfW(Sym)*>(symbol)->st_shndx == SHN_UNDEF;
#else
    return false;
#endif
}

}  // namespace

unsigned long long generation() {
    unsigned long long count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* result) {
            *static_cast<unsigned long long*>(result) = info->dlpi_adds;
            return 1;
        },
        &count);
    return count;
}

// Only its handle finds a libgts that came later with RTLD_LOCAL, as under Python.
void* libgts_handle() {
    return dlopen("libgts-0.7.so.5", RTLD_LAZY | RTLD_NOLOAD);
}

void* own_function(void* handle, const char* name) {
    return dlsym(handle, name);
}

void* linked_function(std::string_view name) {
#define GTS_BBOX_FIND(function) \
    if (name == #function) return reinterpret_cast<void*>(function)
    GTS_BBOX_FIND(gts_object_class);
    GTS_BBOX_FIND(gts_point_class);
    GTS_BBOX_FIND(gts_object_class_new);
    GTS_BBOX_FIND(gts_point_new);
    GTS_BBOX_FIND(gts_point_orientation_3d_sos);
    GTS_BBOX_FIND(gts_surface_new);
    GTS_BBOX_FIND(gts_surface_add_face);
    GTS_BBOX_FIND(gts_point_triangle_distance);
    GTS_BBOX_FIND(gts_point_triangle_distance2);
    GTS_BBOX_FIND(gts_point_segment_distance);
    GTS_BBOX_FIND(gts_point_segment_distance2);
#undef GTS_BBOX_FIND
    return nullptr;
}

bool has_replaced(std::span<const char* const> names, const void* neighbour) {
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
        for (const char* name : names) {
            const void* function = dlsym(handle, name);
            is_replaced = is_replaced || (function != nullptr && !is_stub(function) &&
                                          home_of(function) != home_of(neighbour));
        }
        dlclose(handle);
    }
    g_ptr_array_unref(paths);
    return is_replaced;
}

void forget_errors() {
    dlerror();
}

}  // namespace gts_bbox::loader
