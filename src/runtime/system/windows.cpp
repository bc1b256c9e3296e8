#include <windows.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <string>
#include <system_error>

#include "runtime/system.hpp"

namespace gts_bbox::system {
namespace {

void check(bool has_worked) {
    if (!has_worked)
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

Handle owned(HANDLE handle) {
    check(handle != nullptr && handle != INVALID_HANDLE_VALUE);
    return {handle, CloseHandle};
}

std::wstring wide(const char* path) {
    std::wstring name(MultiByteToWideChar(CP_UTF8, 0, path, -1, nullptr, 0), 0);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, name.data(), static_cast<int>(name.size()));
    return name.c_str();
}

Handle open(const std::wstring& name, DWORD access, DWORD disposition) {
    return owned(CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                             disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace

void prefer_huge_pages(void*, std::size_t) {}

unsigned usable_cpus() {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    // A process that spans several groups of processors has no mask.
    return own != 0 ? std::popcount(own) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

bool start_helper(pthread_t& thread, void* (*work)(void*), void* data) {
    return pthread_create(&thread, nullptr, work, data) == 0;
}

Mapping map_file(const char* path) {
    const Handle file = open(wide(path), GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER size{};
    check(GetFileSizeEx(file.get(), &size) != 0);
    if (size.QuadPart == 0) return {};
    const Handle mapping =
        owned(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
    void* block = MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0);
    check(block != nullptr);
    return {{static_cast<std::byte*>(block), UnmapViewOfFile},
            static_cast<std::size_t>(size.QuadPart)};
}

void replace_file(const char* path, FunctionRef<void(Write)> produce) {
    static constinit std::atomic<unsigned> drafts;
    const std::wstring target = wide(path);
    const std::wstring draft = target + L"." + std::to_wstring(GetCurrentProcessId()) + L"-" +
                               std::to_wstring(drafts++) + L"-" + std::to_wstring(GetTickCount64());
    Handle file = open(draft, GENERIC_WRITE, CREATE_NEW);
    try {
        produce([&](std::span<const std::byte> bytes) {
            for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
                check(WriteFile(file.get(), bytes.data(),
                                std::min<std::size_t>(bytes.size(), 1 << 30), &written,
                                nullptr) != 0);
            }
        });
        check(FlushFileBuffers(file.get()) != 0);
        file.reset();
        if (MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return;
        // A mapped file cannot be replaced, but it can be moved out of the way.
        const std::wstring old = draft + L"-old";
        check(ReplaceFileW(target.c_str(), draft.c_str(), old.c_str(), 0, nullptr, nullptr) != 0);
        DeleteFileW(old.c_str());
    } catch (...) {
        DeleteFileW(draft.c_str());
        throw;
    }
}

}  // namespace gts_bbox::system
