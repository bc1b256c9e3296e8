#include "runtime/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <barrier>
#include <csignal>
#include <set>
#include <thread>

#include "runtime/settings.hpp"
#include "runtime/team.hpp"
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

TEST(Parallel, ATeamKeepsItsHelpersAndSeatsNoMoreThanAreAsked) {
    std::mutex mutex;
    std::set<pid_t> all;
    const Team team;
    for (const unsigned threads : {3, 2, 3}) {
        std::set<pid_t> present;
        std::barrier all_started(threads);
        parallel_tasks(4 * std::size_t{threads}, threads, [&](std::size_t i) {
            if (i < threads) all_started.arrive_and_wait();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            parallel_tasks(2, 2, [](std::size_t) {});
            const std::scoped_lock lock(mutex);
            present.insert(gettid());
        });
        EXPECT_EQ(present.size(), threads);
        all.merge(present);
    }
    EXPECT_EQ(all.size(), 3U);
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
