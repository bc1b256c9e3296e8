#include "support/harness.hpp"

#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <csignal>

namespace gts_bbox::test {
namespace {

constexpr int traps = FE_INVALID | FE_DIVBYZERO;

/// Returns those that were on. Only glibc has a way to turn them on.
int set_traps([[maybe_unused]] int wanted) {
#ifdef __GLIBC__
    const int before = fedisableexcept(traps);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(wanted);
    return std::max(before, 0);
#else
    return 0;
#endif
}

std::atomic<std::size_t> case_count;
std::array<char, 64> replay_hint;

double setting(const char* name, double fallback) {
    const char* text = std::getenv(name);
    return text == nullptr ? fallback : std::stod(text);
}

/// A crash skips GoogleTest's traces, and the seed must not be lost with them.
void name_seed_and_die(int signal) {
    const std::string_view hint = replay_hint.data();
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, hint.data(), hint.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

WithoutTraps::WithoutTraps(bool is_needed) : enabled_(set_traps(0)) {
    if (!is_needed) set_traps(enabled_);
}

WithoutTraps::~WithoutTraps() {
    set_traps(enabled_);
}

void for_each_seed(std::size_t seeds, const std::function<void(Random&)>& property) {
    const auto chosen = static_cast<std::uint64_t>(setting("GTS_BBOX_TEST_SEED", 0));
    const auto usual =
        static_cast<std::uint64_t>(std::ceil(seeds * setting("GTS_BBOX_TEST_EFFORT", 1)));
    const std::uint64_t last = chosen != 0 ? chosen : usual;
    for (std::uint64_t seed = std::max<std::uint64_t>(chosen, 1); seed <= last; ++seed) {
        std::snprintf(replay_hint.data(), replay_hint.size(),
                      "Replay with GTS_BBOX_TEST_SEED=%llu\n",
                      static_cast<unsigned long long>(seed));
        SCOPED_TRACE(replay_hint.data());
        Random random(seed);
        property(random);
        if (testing::Test::HasFailure()) break;
    }
    replay_hint = {};
}

void expect_refusal(const std::function<void()>& call,
                    std::initializer_list<std::string_view> words) {
    try {
        call();
        ADD_FAILURE() << "no error about " << *words.begin();
    } catch (const std::runtime_error& error) {
        for (const std::string_view word : words)
            EXPECT_NE(std::string_view(error.what()).find(word), std::string_view::npos)
                << error.what();
    }
}

void count_cases(std::size_t count) {
    case_count += count;
}

}  // namespace gts_bbox::test

int main(int argc, char** argv) {
    using namespace gts_bbox::test;
    testing::InitGoogleTest(&argc, argv);
    for (const int signal : {SIGFPE, SIGABRT, SIGILL}) std::signal(signal, name_seed_and_die);
#ifndef __SANITIZE_ADDRESS__
    std::signal(SIGSEGV, name_seed_and_die);
#endif
    set_traps(traps);
    const int status = RUN_ALL_TESTS();
    std::printf("%zu generated cases\n", case_count.load());
    return status;
}
