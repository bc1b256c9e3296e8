// The index API's one error policy: code inside throws, and `guarded` turns that into a status.
#pragma once

#include <gts-bbox/index.h>

#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// Ends the current call with that status and a printf-style message.
#ifdef __clang__
[[gnu::format(printf, 2, 3)]]
#else
[[gnu::format(gnu_printf, 2, 3)]]  // to GCC on Windows, printf means Microsoft's
#endif
[[noreturn]] void
fail(GtsBBStatus status, const char* format, ...);

/// The errno of this thread's latest GTS_BB_ERROR_FILE.
int& last_system_error();

/// Thrown when the progress function asks for it.
struct Cancelled {};

/// Runs the body of the C function `name`. The only exceptions to pass are those that the caller's
/// own progress function throws.
GtsBBStatus guarded(const char* name, FunctionRef<void()> body);

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) fail(GTS_BB_ERROR_ARGUMENT, "%s is NULL", name);
    return *pointer;
}

/// The place for a new handle or list, set to NULL so that it is that after any failure.
template <class T>
T*& cleared_output(T** pointer, const char* name) {
    return required(pointer, name) = nullptr;
}

}  // namespace gts_bbox
