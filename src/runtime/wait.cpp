#include "runtime/wait.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <new>
#include <thread>

#include "runtime/system.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// Waking a thread takes about as long as starting one, so a wait that may be short begins awake.
constexpr std::chrono::microseconds time_awake(500);
constexpr std::chrono::milliseconds time_between_checkpoints(10);

/// Where threads sleep. Subjects share a few of these, as in WebKit's "parking lot".
struct ParkingLot {
    struct alignas(64) Bay {
        std::mutex mutex;
        std::condition_variable has_changed;
        std::atomic<unsigned> sleepers = 0;
    };
    std::array<Bay, 61> bays;
    std::uint32_t generation;
};

/// It is made on first use and never destroyed, so that no code runs at load or at exit. A forked
/// child makes it anew, without the sleepers that it does not have.
ParkingLot& parking_lot() {
    alignas(ParkingLot) static std::byte storage[sizeof(ParkingLot)];
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] {
        new (storage) ParkingLot{{}, 1};
        system::on_fork(nullptr, [] {
            const std::uint32_t generation =
                std::launder(reinterpret_cast<ParkingLot*>(storage))->generation + 1;
            new (storage) ParkingLot{{}, generation};
        });
    });
    return *std::launder(reinterpret_cast<ParkingLot*>(storage));
}

ParkingLot::Bay& bay_for(const void* subject) {
    auto& bays = parking_lot().bays;
    return bays[reinterpret_cast<std::uintptr_t>(subject) % bays.size()];
}

bool sleep_until(ParkingLot::Bay& bay, FunctionRef<bool()> is_met) {
    const Uncancellable uncancellable;
    std::unique_lock lock(bay.mutex);
    ++bay.sleepers;
    const bool was_met = bay.has_changed.wait_for(lock, time_between_checkpoints, is_met);
    --bay.sleepers;
    return was_met;
}

}  // namespace

std::uint32_t process_generation() {
    return parking_lot().generation;
}

bool wait_until(const void* subject, FunctionRef<bool()> is_met,
                std::chrono::milliseconds patience) {
    if (is_met()) return true;
    const auto waited = [start = std::chrono::steady_clock::now()] {
        return std::chrono::steady_clock::now() - start;
    };
    for (; waited() < time_awake; std::this_thread::yield()) {
        if (is_met()) return true;
    }
    while (!sleep_until(bay_for(subject), is_met)) {
        if (std::chrono::floor<std::chrono::milliseconds>(waited()) >= patience) return false;
        Checkpoint::pass();
    }
    return true;
}

void wake_waiters(const void* subject) {
    ParkingLot::Bay& bay = bay_for(subject);
    if (bay.sleepers == 0) return;
    const std::scoped_lock lock(bay.mutex);
    bay.has_changed.notify_all();
}

}  // namespace gts_bbox
