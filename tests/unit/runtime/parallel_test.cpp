#include "runtime/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <barrier>
#include <csignal>
#include <thread>

#include "runtime/settings.hpp"
#include "support/harness.hpp"

namespace gts_bbox::test {
namespace {

TEST(Parallel, EveryItemIsVisitedOnce) {
    for (const unsigned threads : {1, 2, 7, 100000}) {
        std::vector<int> visits(1001);
        parallel_for(visits.size(), 10, {threads, {}}, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) ++visits[i];
        });
        EXPECT_EQ(std::ranges::count(visits, 1), 1001);
    }
}

TEST(Parallel, HelpersRunAtOnceAndLeaveSignalsToTheCaller) {
    std::barrier all_started(3);
    std::atomic<int> deaf_threads = 0;
    parallel_tasks(3, 3, [&](std::size_t) {
        all_started.arrive_and_wait();
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
        deaf_threads += sigismember(&blocked, SIGINT);
    });
    EXPECT_EQ(deaf_threads, 2);
}

TEST(Parallel, APhaseEndsBeforeTheNextBegins) {
    constexpr unsigned threads = 3;
    std::array<std::atomic<unsigned>, 4> shares_done{};
    parallel_phases(shares_done.size(), threads, [&](std::size_t phase, std::size_t share) {
        EXPECT_TRUE(phase == 0 || shares_done[phase - 1] == (1U << threads) - 1);
        if (share == 0) std::this_thread::sleep_for(std::chrono::milliseconds(5));
        shares_done[phase] += 1U << share;
    });
    EXPECT_EQ(shares_done.back(), (1U << threads) - 1);
}

TEST(Parallel, AnExceptionFromAnyThreadReachesTheCaller) {
    const auto fail_late = [](std::size_t i) {
        if (i >= 50) throw std::range_error("late");
    };
    EXPECT_THROW(parallel_tasks(100, 4, fail_late), std::range_error);
}

TEST(Settings, ThreadCountFollowsTheEnvironmentAndTheAffinityMask) {
    cpu_set_t original;
    ASSERT_EQ(sched_getaffinity(0, sizeof original, &original), 0);
    const auto cpus = static_cast<unsigned>(CPU_COUNT(&original));
    const auto count_with = [](const char* own, const char* openmp) {
        setenv("GTS_BBOX_THREADS", own, 1);
        setenv("OMP_NUM_THREADS", openmp, 1);
        return default_thread_count();
    };
    EXPECT_EQ(count_with("1", "8"), 1U);
    EXPECT_EQ(count_with("2", "1"), std::min(cpus, 2U));
    EXPECT_EQ(count_with("many", "1,4"), 1U);
    EXPECT_EQ(count_with("99999", ""), cpus);
    EXPECT_EQ(count_with("", "-1"), cpus);

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(count_with("", ""), 1U);
    sched_setaffinity(0, sizeof original, &original);
}

}  // namespace
}  // namespace gts_bbox::test
