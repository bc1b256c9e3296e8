#include "runtime/work.hpp"

#include <utility>

namespace gts_bbox {
namespace {

constexpr std::uint64_t steps_between_checks = 1 << 14;

thread_local std::uint64_t total_steps = 0;
thread_local const Checkpoint* current = nullptr;

}  // namespace

void spend(std::size_t steps) {
    const std::uint64_t total = total_steps += steps;
    if (total % steps_between_checks < steps) Checkpoint::pass();
}

std::uint64_t steps_spent() {
    return total_steps;
}

Checkpoint::Checkpoint(FunctionRef<void()> check)
    : check_(check), outer_(std::exchange(current, this)) {}

Checkpoint::~Checkpoint() {
    current = outer_;
}

void Checkpoint::pass() {
    if (const Checkpoint* checkpoint = current) {
        const Pause pause;
        checkpoint->check_();
    }
}

Checkpoint::Pause::Pause() : paused_(std::exchange(current, nullptr)) {}

Checkpoint::Pause::~Pause() {
    current = paused_;
}

}  // namespace gts_bbox
