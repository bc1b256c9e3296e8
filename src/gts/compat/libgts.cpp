#include "gts/compat/libgts.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <mutex>

// Weak references find a libgts that was linked with the program, even statically.
extern "C" {
[[gnu::weak]] GtsObjectClass* gts_object_class();
[[gnu::weak]] GtsObjectClass* gts_point_class();
[[gnu::weak]] gpointer gts_object_class_new(GtsObjectClass*, GtsObjectClassInfo*);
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

/// Whether `function` is libgts's, and not the program's own function of the same name.
bool leads_into_libgts(GtsBBoxDistFunc function, const Libgts& functions) {
    Dl_info own{};
    Dl_info home{};
    void* symbol = nullptr;
    if (dladdr1(reinterpret_cast<void*>(function), &own, &symbol, RTLD_DL_SYMENT) == 0)
        return false;
    const bool is_stub =
        symbol != nullptr && static_cast<ElfW(Sym)*>(symbol)->st_shndx == SHN_UNDEF;
    return is_stub || (dladdr(reinterpret_cast<void*>(functions.object_class_new), &home) != 0 &&
                       own.dli_fbase == home.dli_fbase);
}

std::optional<Found> search() {
    // Only its handle finds a libgts that came later with RTLD_LOCAL, as under Python. The handle
    // stays open, since our classes will point into that library.
    void* handle = dlopen("libgts-0.7.so.5", RTLD_LAZY | RTLD_NOLOAD);
    const auto in_handle = [&]<class Function>(const char* name, Function* otherwise) {
        return handle == nullptr ? otherwise : reinterpret_cast<Function*>(dlsym(handle, name));
    };
    if (handle == nullptr) dlerror();  // leave no error behind for the program to find

    Found found{{in_handle("gts_object_class", gts_object_class),
                 in_handle("gts_point_class", gts_point_class),
                 in_handle("gts_object_class_new", gts_object_class_new)},
                {}};
    if (found.functions.object_class == nullptr || found.functions.object_class_new == nullptr) {
        return {};
    }
    auto* next = found.distances.begin();
    const auto add = [&](const char* name, GtsBBoxDistFunc linked, Shape shape, bool is_squared) {
        if (!leads_into_libgts(linked, found.functions)) linked = nullptr;
        *next++ = {linked, shape, is_squared};
        *next++ = {in_handle(name, linked), shape, is_squared};
    };
    add("gts_point_triangle_distance", gts_point_triangle_distance, Shape::triangle, false);
    add("gts_point_triangle_distance2", gts_point_triangle_distance2, Shape::triangle, true);
    add("gts_point_segment_distance", gts_point_segment_distance, Shape::segment, false);
    add("gts_point_segment_distance2", gts_point_segment_distance2, Shape::segment, true);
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
    if (const Found* found = find()) {
        for (const KnownDistance& known : found->distances) {
            if (known.function == function) return known;
        }
    }
    return {};
}

}  // namespace gts_bbox
