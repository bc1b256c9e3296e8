// A library in a two-level namespace binds its own calls, so nothing in it can be replaced.
#include <dlfcn.h>
#include <mach-o/dyld.h>

#include "gts/compat/loader.hpp"

namespace gts_bbox::loader {

unsigned long long generation() {
    return _dyld_image_count();
}

void* libgts_handle() {
    for (std::uint32_t image = 0; const char* path = _dyld_get_image_name(image); ++image) {
        if (std::string_view(path).find("/libgts-0.7") != std::string_view::npos)
            return dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_FIRST);
    }
    return nullptr;
}

void* own_function(void* handle, const char* name) {
    return dlsym(handle, name);
}

void* linked_function(std::string_view) {
    return nullptr;
}

bool has_replaced(std::span<const char* const>, const void*) {
    return false;
}

void forget_errors() {
    dlerror();
}

}  // namespace gts_bbox::loader
