#include <windows.h>

#include <algorithm>
#include <cstring>
#include <system_error>
#include <vector>

#include "runtime/file.hpp"

namespace gts_bbox::system {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t most_bytes_a_call = std::size_t{1} << 30;

void check(bool has_worked, const char* step = "") {
    if (!has_worked)
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), step);
}

using Owned = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Null if the call that gave it failed.
Owned owned(HANDLE handle) {
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

Owned open(const std::wstring& name, DWORD access, DWORD disposition, DWORD flags = 0,
           SECURITY_ATTRIBUTES* security = nullptr) {
    return owned(
        CreateFileW(name.c_str(), access, share_all, security, disposition, flags, nullptr));
}

std::wstring wide(const char* path) {
    const int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, nullptr, 0);
    check(size > 0, "the path is not UTF-8");
    std::wstring name(size - 1, 0);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, name.data(), size);
    return name;
}

/// Past all links, and in the form that has no limit of 260 characters.
std::wstring final_path(HANDLE file) {
    std::wstring path(GetFinalPathNameByHandleW(file, nullptr, 0, 0), 0);
    path.resize(GetFinalPathNameByHandleW(file, path.data(), path.size(), 0));
    check(!path.empty());
    return path;
}

/// The owner, the group and the access control list.
std::vector<std::byte> security_of(HANDLE file) {
    constexpr SECURITY_INFORMATION wanted =
        OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    DWORD size = 0;
    GetKernelObjectSecurity(file, wanted, nullptr, 0, &size);
    std::vector<std::byte> descriptor(size);
    // A volume without access lists, such as FAT, has none to keep.
    if (size > 0) check(GetKernelObjectSecurity(file, wanted, descriptor.data(), size, &size) != 0);
    return descriptor;
}

/// Replaces the target in one step, even while it is mapped. Only NTFS from Windows 10 on can.
bool rename_as_on_posix(HANDLE draft, const std::wstring& target) {
    constexpr auto rename_info_ex = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD replace_with_posix_semantics = 3;
    const std::size_t name_bytes = target.size() * sizeof(wchar_t);
    std::vector<std::byte> bytes(sizeof(FILE_RENAME_INFO) + name_bytes);
    std::memcpy(bytes.data(), &replace_with_posix_semantics, sizeof(DWORD));
    reinterpret_cast<FILE_RENAME_INFO*>(bytes.data())->FileNameLength = name_bytes;
    std::memcpy(&bytes[offsetof(FILE_RENAME_INFO, FileName)], target.data(), name_bytes);
    return SetFileInformationByHandle(draft, rename_info_ex, bytes.data(), bytes.size()) != 0;
}

bool move(const std::wstring& from, const std::wstring& to) {
    return MoveFileExW(from.c_str(), to.c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

/// Elsewhere a mapped file cannot be replaced or deleted. But it can be moved out of the way, and
/// be marked to go when its last user does.
void rename_in_steps(const std::wstring& draft, const std::wstring& target) {
    if (move(draft, target)) return;
    const std::wstring old = draft + L"-old";
    check(move(target, old));
    if (!move(draft, target)) {
        const DWORD error = GetLastError();
        move(old, target);
        throw std::system_error(static_cast<int>(error), std::system_category());
    }
    open(old, DELETE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
}

}  // namespace

struct Handle {
    std::unique_ptr<void, decltype(&CloseHandle)> file;
};

InputFile::InputFile(const char* path) {
    Owned file = open(wide(path), GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER size{};
    check(file != nullptr && GetFileSizeEx(file.get(), &size) != 0);
    handle_ = std::make_unique<Handle>(Handle{std::move(file)});
    size_ = static_cast<std::size_t>(size.QuadPart);
}

InputFile::~InputFile() = default;

bool InputFile::read(std::span<std::byte> bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        check(ReadFile(handle_->file.get(), bytes.data(), std::min(bytes.size(), most_bytes_a_call),
                       &count, nullptr) != 0);
        if (count == 0) return false;
    }
    return true;
}

std::shared_ptr<const std::byte> InputFile::map() const {
    if (size_ == 0) return {};
    const Owned mapping =
        owned(CreateFileMappingW(handle_->file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
    check(mapping != nullptr);
    void* block = MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size_);
    check(block != nullptr);
    return {static_cast<std::byte*>(block), UnmapViewOfFile};
}

void replace_file(const char* path, FunctionRef<void(Write)> produce) {
    std::wstring target = wide(path);
    std::vector<std::byte> descriptor;
    // Asking to write refuses a file that its access list protects.
    if (const Owned old = open(target, FILE_WRITE_DATA | READ_CONTROL, OPEN_EXISTING)) {
        target = final_path(old.get());
        SetLastError(ERROR_ACCESS_DENIED);
        check((GetFileAttributesW(target.c_str()) & FILE_ATTRIBUTE_READONLY) == 0);
        descriptor = security_of(old.get());
    } else {
        check(GetLastError() == ERROR_FILE_NOT_FOUND);
        // To make the file and drop it again finds where a dangling link leads.
        const Owned probe = open(target, DELETE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
        check(probe != nullptr);
        target = final_path(probe.get());
    }
    const std::wstring name =
        target.substr(0, target.rfind(L'\\') + 1) + wide(draft_name().c_str());
    SECURITY_ATTRIBUTES security{sizeof security, descriptor.empty() ? nullptr : descriptor.data(),
                                 FALSE};
    Owned draft = open(name, GENERIC_WRITE | DELETE, CREATE_NEW, 0, &security);
    check(draft != nullptr);
    try {
        produce([&](std::span<const std::byte> bytes) {
            for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
                check(WriteFile(draft.get(), bytes.data(),
                                std::min(bytes.size(), most_bytes_a_call), &count, nullptr) != 0);
            }
        });
        check(FlushFileBuffers(draft.get()) != 0);
        if (rename_as_on_posix(draft.get(), target))
            return check(FlushFileBuffers(draft.get()) != 0);
        draft.reset();
        rename_in_steps(name, target);
    } catch (...) {
        DeleteFileW(name.c_str());
        throw;
    }
}

}  // namespace gts_bbox::system
