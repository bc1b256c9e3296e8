#include "runtime/system/posix.hpp"

#include <csignal>

#include "runtime/system.hpp"

namespace gts_bbox::system {

bool start_helper(pthread_t& thread, void* (*work)(void*), void* data) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    equip(attributes, std::size_t{2} << 20);  // the default is as little as 128 KiB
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

void on_fork(void (*before)(), void (*in_child)()) {
    pthread_atfork(before, nullptr, in_child);
}

}  // namespace gts_bbox::system
