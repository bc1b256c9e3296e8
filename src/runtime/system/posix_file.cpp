#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <optional>

#include "runtime/file.hpp"
#include "runtime/system/posix.hpp"

namespace gts_bbox::system {

struct Handle {
    Handle(int folder, const char* path, int flags, mode_t mode = 0)
        : number(checked(openat(folder, path, flags | O_CLOEXEC, mode))) {}
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { close(number); }

    int number;
};

namespace {

[[noreturn]] void refuse(int error) {
    throw std::system_error(error, std::generic_category());
}

/// Nothing if there is no such file. It must be a plain one that we may write.
std::optional<struct stat> status_of_replaced(const char* path) {
    struct stat status {};
    if (stat(path, &status) != 0) {
        if (errno != ENOENT) refuse(errno);
        return {};
    }
    if (!S_ISREG(status.st_mode)) refuse(S_ISDIR(status.st_mode) ? EISDIR : EINVAL);
    checked(faccessat(AT_FDCWD, path, W_OK, AT_EACCESS));
    // Root may write anything, but a file that nobody else may write is meant to stay.
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) refuse(EACCES);
    return status;
}

/// The last link may lead to a file that is yet to be made.
std::filesystem::path past_links(std::filesystem::path path) {
    constexpr int most_links = 40;  // as on Linux
    for (int links = 0; std::filesystem::is_symlink(path); ++links) {
        if (links == most_links) refuse(ELOOP);
        path = path.parent_path() / std::filesystem::read_symlink(path);
    }
    return path;
}

/// The owner comes first, so that the rights never apply to anyone else.
void copy_access(const char* original, const struct stat& wanted, int descriptor) {
    struct stat own {};
    checked(fstat(descriptor, &own));
    if (own.st_uid != wanted.st_uid || own.st_gid != wanted.st_gid)
        checked(fchown(descriptor, wanted.st_uid, wanted.st_gid),
                "its owner and group cannot be kept");
    copy_access_lists(original, descriptor);
    // A file system without modes, such as FAT, shows the same for all files, and refuses a change.
    checked(fstat(descriptor, &own));
    if (own.st_mode != wanted.st_mode)
        checked(fchmod(descriptor, wanted.st_mode), "its mode cannot be kept");
}

}  // namespace

// Without blocking, since a pipe must not hold up the call.
InputFile::InputFile(const char* path)
    : handle_(std::make_unique<Handle>(AT_FDCWD, path, O_RDONLY | O_NONBLOCK)) {
    struct stat status {};
    checked(fstat(handle_->number, &status));
    if (S_ISDIR(status.st_mode)) refuse(EISDIR);
    if (static_cast<std::uintmax_t>(status.st_size) > SIZE_MAX) refuse(EFBIG);
    size_ = static_cast<std::size_t>(status.st_size);
}

InputFile::~InputFile() = default;

bool InputFile::read(std::span<std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::read(handle_->number, bytes.data(), bytes.size());
        if (count == 0) return false;
        if (count > 0 || errno != EINTR) bytes = bytes.subspan(checked(count));
    }
    return true;
}

std::shared_ptr<const std::byte> InputFile::map() const {
    if (size_ == 0) return {};
    void* block = mmap(nullptr, size_, PROT_READ, MAP_SHARED, handle_->number, 0);
    if (block == MAP_FAILED) refuse(errno);  // NOLINT(performance-no-int-to-ptr)
    return {static_cast<std::byte*>(block),
            [size = size_](std::byte* start) { munmap(start, size); }};
}

void replace_file(const char* path, FunctionRef<void(Write)> produce) {
    const std::optional<struct stat> old = status_of_replaced(path);
    const std::filesystem::path target = past_links(path);
    const Handle folder(AT_FDCWD, (target.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY);
    const std::string name = draft_name();
    // Nobody can open a draft until it has the rights of the file that it replaces.
    const Handle draft(folder.number, name.c_str(), O_WRONLY | O_CREAT | O_EXCL, old ? 0 : 0666);
    try {
        if (old) copy_access(path, *old, draft.number);
        produce([&](std::span<const std::byte> bytes) {
            while (!bytes.empty()) {
                const ssize_t count = write(draft.number, bytes.data(), bytes.size());
                if (count >= 0 || errno != EINTR) bytes = bytes.subspan(checked(count));
            }
        });
        checked(flush_to_disk(draft.number));
        checked(renameat(folder.number, name.c_str(), folder.number, target.filename().c_str()));
    } catch (...) {
        unlinkat(folder.number, name.c_str(), 0);
        throw;
    }
    // The new name is in the folder. EINVAL says that this file system has nothing to flush there.
    if (flush_to_disk(folder.number) != 0 && errno != EINVAL) refuse(errno);
}

}  // namespace gts_bbox::system
