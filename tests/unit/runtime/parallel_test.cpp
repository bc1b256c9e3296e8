#include "runtime/parallel.hpp"

#include <atomic>
#include <mutex>
#include <set>
#include <thread>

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

TEST(Parallel, ATeamKeepsItsHelpersAndSeatsNoMoreThanAreAsked) {
    std::mutex mutex;
    std::set<int> all;
    const Team team;
    for (const unsigned threads : {3, 2, 3}) {
        std::set<int> present;
        std::atomic<unsigned> started = 0;  // MinGW's std::barrier can miss a wake-up
        parallel_tasks(4 * std::size_t{threads}, threads, [&](std::size_t i) {
            if (i < threads) ++started;
            while (started < threads) std::this_thread::yield();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            parallel_tasks(2, 2, [](std::size_t) {});
            const std::scoped_lock lock(mutex);
            static int threads_seen = 0;
            thread_local const int serial = ++threads_seen;  // a thread's id may be used again
            present.insert(serial);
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

}  // namespace
}  // namespace gts_bbox::test
