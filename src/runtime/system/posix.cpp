#include "runtime/system/posix.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <string>
#include <system_error>

#include "runtime/system.hpp"

namespace gts_bbox::system {
namespace {

template <class Result>
Result checked(Result result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

struct File {
    File(const char* path, int flags) : descriptor(checked(open(path, flags | O_CLOEXEC, 0666))) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() { close(descriptor); }

    int descriptor;
};

}  // namespace

bool start_helper(pthread_t& thread, void* (*work)(void*), void* data) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    // The default is as little as 128 KiB.
    pthread_attr_setstacksize(&attributes, std::size_t{2} << 20);
    unbind(attributes);
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (const int fault : {SIGFPE, SIGSEGV, SIGBUS, SIGILL}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const bool has_started = pthread_create(&thread, &attributes, work, data) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    pthread_attr_destroy(&attributes);
    return has_started;
}

Mapping map_file(const char* path) {
    const File file(path, O_RDONLY | O_NONBLOCK);  // a pipe must not hold up the call
    struct stat status {};
    checked(fstat(file.descriptor, &status));
    if (S_ISDIR(status.st_mode)) throw std::system_error(EISDIR, std::generic_category());
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size == 0) return {};
    void* block = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor, 0);
    checked(block == MAP_FAILED ? -1 : 0);  // NOLINT(performance-no-int-to-ptr)
    return {{static_cast<std::byte*>(block), [size](std::byte* start) { munmap(start, size); }},
            size};
}

void replace_file(const char* path, FunctionRef<void(Write)> produce) {
    const std::string target = std::filesystem::weakly_canonical(path);
    struct stat old {};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        throw std::system_error(S_ISDIR(old.st_mode) ? EISDIR : EINVAL, std::generic_category());
    // The time sets it apart from the drafts of other hosts, and of killed processes.
    static constinit std::atomic<unsigned> drafts;
    const std::string draft =
        target + "." + std::to_string(getpid()) + "-" + std::to_string(drafts++) + "-" +
        std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    const File file(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL);
    try {
        if (exists) fchmod(file.descriptor, old.st_mode);
        produce([&](std::span<const std::byte> bytes) {
            while (!bytes.empty()) {
                const ssize_t written = write(file.descriptor, bytes.data(), bytes.size());
                if (written >= 0 || errno != EINTR) bytes = bytes.subspan(checked(written));
            }
        });
        checked(fsync(file.descriptor));
        checked(rename(draft.c_str(), target.c_str()));
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
}

}  // namespace gts_bbox::system
