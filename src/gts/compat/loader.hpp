// What the system's loader knows of libgts. gts/compat/loader/ has a file for each system.
#pragma once

#include <span>
#include <string_view>

namespace gts_bbox::loader {

/// It changes whenever a library may have been loaded.
unsigned long long generation();

/// A handle that stays open, since our classes will point into that library. Null unless libgts is
/// loaded as a shared library.
void* libgts_handle();
void* own_function(void* handle, const char* name);

/// That function of libgts as the program was linked with it, even statically; or null.
void* linked_function(std::string_view name);

/// Whether a library other than the one with `neighbour` in it has one of these functions, which
/// libgts would then call in place of its own.
bool has_replaced(std::span<const char* const> names, const void* neighbour);

/// Leaves no error behind for the program to find.
void forget_errors();

}  // namespace gts_bbox::loader
