// A DLL binds its own calls, so nothing in it can be replaced.
#include <windows.h>

#include <atomic>

#include "gts/compat/loader.hpp"

namespace gts_bbox::loader {

unsigned long long generation() {
    static constinit std::atomic<unsigned long long> calls;
    return ++calls;
}

void* libgts_handle() {
    HMODULE handle = nullptr;
    for (const wchar_t* name : {L"gts.dll", L"libgts-0-7-5.dll"}) {
        if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &handle) != 0) break;
    }
    return handle;
}

void* own_function(void* handle, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), name));
}

void* linked_function(std::string_view) {
    return nullptr;
}

bool has_replaced(std::span<const char* const>, const void*) {
    return false;
}

void forget_errors() {
    SetLastError(ERROR_SUCCESS);
}

}  // namespace gts_bbox::loader
