// What a host on Linux can do to the library: fork, cancel threads, limit CPUs and fill the disk.
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <barrier>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "runtime/lock.hpp"
#include "runtime/parallel.hpp"
#include "runtime/settings.hpp"
#include "runtime/system/cgroup.hpp"
#include "support/harness.hpp"
#include "unit/index/every_query.hpp"

namespace gts_bbox::test {
namespace {

namespace fs = std::filesystem;

/// The status of a child that runs `work`; 0 if that returns true. An alarm ends one that hangs.
int in_child(const std::function<bool()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(100);
        _exit(work() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

struct Folder : fs::path {
    Folder() : path(testing::TempDir() + "gts-bbox-" + std::to_string(getpid())) {
        fs::create_directories(*this);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { fs::remove_all(*this); }
};

TEST(Fork, BetweenCalls) {
    Index index(blob_with_a_hole(4));
    const Points points(20000, {0.3, 0.2, 0.1});
    index.options.threads = 2;
    const std::vector<double> expected = index.signed_distance(points);
    EXPECT_EQ(in_child([&] { return index.signed_distance(points) == expected; }), 0);
}

TEST(Fork, WhileAnotherThreadIsInACall) {
    const Mesh mesh = blob(6);
    for (const bool is_refitting : {false, true}) {
        Index index(mesh);
        std::barrier meeting(2);
        struct Pause {
            std::barrier<>& meeting;
            int reports = 0;
        } pause{meeting};
        index.options.threads = 1;
        index.options.build_progress = 1;
        index.options.progress_data = &pause;
        index.options.progress = [](std::size_t, std::size_t, void* data) {
            Pause& own = *static_cast<Pause*>(data);
            if (++own.reports != 2) return 0;  // the first comes before any work
            own.meeting.arrive_and_wait();
            own.meeting.arrive_and_wait();
            return 0;
        };
        const Mesh scrambled{turned(unshared(blob(7))).vertices, {}};
        std::thread worker([&] {
            if (is_refitting)
                index.refit(std::span(scrambled.vertices).first(mesh.vertices.size()),
                            index.options);
            else
                std::ignore = index.contains({{}});
        });
        meeting.arrive_and_wait();
        EXPECT_EQ(in_child([&] {
                      gts_bb::Options alone;
                      alone.threads = 1;
                      std::uint8_t inside = 0;
                      const GtsBBStatus status =
                          gts_bb_index_contains(index, Rows(Points(1)), &alone, &inside);
                      if (is_refitting)
                          return status == GTS_BB_OK ||
                                 std::string_view(gts_bb_last_error()).ends_with("forked");
                      return inside == 1 &&
                             gts_bb_index_refit(index, Rows(mesh.vertices), &alone) == GTS_BB_OK;
                  }),
                  0);
        meeting.arrive_and_wait();
        worker.join();
    }
}

TEST(Fork, InTheProgressFunctionOfAThreadedCall) {
    struct Fork {
        int at_report;
        pid_t child = -1;
    };
    const Mesh mesh = blob(7);
    const Points points = moved(blob(6), {}, 0.9).vertices;
    const std::vector<double> expected = Index(mesh).signed_distance(points);
    for (const int report : {1, 2, 3}) {
        Fork state{report};
        gts_bb::Options options;
        options.threads = 3;
        options.build_progress = 1;
        options.progress_data = &state;
        options.progress = [](std::size_t, std::size_t, void* data) {
            if (auto& own = *static_cast<Fork*>(data); --own.at_report == 0) own.child = fork();
            return 0;
        };
        Index index(mesh, options);
        if (state.child == 0) alarm(100);
        index.options = options;
        const bool is_right = index.signed_distance(points) == expected;
        if (state.child == 0) _exit(is_right ? 0 : 1);
        int status = -1;
        waitpid(state.child, &status, 0);
        EXPECT_TRUE(is_right);
        EXPECT_EQ(status, 0);
    }
}

TEST(Fork, AmidALoopLosesNoTask) {
    const std::thread::id caller = std::this_thread::get_id();
    std::vector<int> visits(200);
    pid_t child = -1;
    parallel_tasks(visits.size(), 3, [&](std::size_t i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (std::this_thread::get_id() == caller && child < 0 && (child = fork()) == 0) alarm(10);
        ++visits[i];
    });
    const bool is_right = std::ranges::count(visits, 1) == std::ssize(visits);
    if (child == 0) _exit(is_right ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_TRUE(is_right);
    EXPECT_EQ(status, 0);
}

TEST(Fork, WhileALockIsHeld) {
    Lock lock;
    lock.lock();
    EXPECT_EQ(in_child([&] {
                  lock.lock();
                  return true;
              }),
              0);
}

TEST(Saving, AFullDiskOrADeathLeavesTheOldFile) {
    const Folder folder;
    const std::string path = folder / "part";
    Index(cube()).save(path);
    const Index larger(blob(4));
    for (const auto on_overflow : {SIG_IGN, +[](int) { _exit(0); }}) {
        EXPECT_EQ(in_child([&] {
                      const rlimit limit{10000, 10000};
                      setrlimit(RLIMIT_FSIZE, &limit);
                      std::signal(SIGXFSZ, on_overflow);
                      return gts_bb_index_save(larger, path.c_str(), nullptr) ==
                                 GTS_BB_ERROR_FILE &&
                             std::distance(fs::directory_iterator(folder), {}) == 1;
                  }),
                  0);
        EXPECT_EQ(Index::open(path).size(), 12);
    }
}

#ifdef __GLIBC__  // Other C libraries do not unwind a cancelled thread.
TEST(Cancellation, AThreadMayEndInsideItsProgressFunction) {
    Index index(blob_with_a_hole(4));
    for (const std::uint32_t threads : {1, 2}) {
        index.options.threads = threads;
        index.options.progress = [](std::size_t, std::size_t, void*) {
            pthread_cancel(pthread_self());
            pthread_testcancel();
            return 0;
        };
        bool has_returned = false;
        std::thread([&] { has_returned = index.contains(Points(20000))[0] != 0; }).join();
        EXPECT_FALSE(has_returned);
    }
}
#endif

TEST(Cpus, AQuotaOfAnyGroupAboveTheProcessCounts) {
    using Files = std::initializer_list<std::pair<const char*, const char*>>;
    const auto quota_with = [](const char* groups, const char* mounts, Files files) {
        const Folder root;
        const Files own{{"proc/self/cgroup", groups}, {"proc/self/mountinfo", mounts}};
        for (const Files& some : {own, files}) {
            for (const auto& [name, text] : some) {
                fs::create_directories((root / name).parent_path());
                std::ofstream(root / name) << text << "\n";
            }
        }
        return system::cpu_quota(root);
    };
    const char* const unified = "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw";
    EXPECT_EQ(quota_with("0::/", unified, {{"sys/fs/cgroup/cpu.max", "200000 100000"}}), 2);
    EXPECT_EQ(quota_with("0::/a/b", unified,
                         {{"sys/fs/cgroup/a/b/cpu.max", "max 100000"},
                          {"sys/fs/cgroup/a/cpu.max", "250000 100000"}}),
              3);
    EXPECT_EQ(quota_with("5:cpuset:/other\n4:blkio,cpu:/pod:1/box",
                         "34 25 0:29 / /cg/set rw - cgroup none rw,cpuset\n"
                         "35 25 0:30 /pod:1 /cg/a\\040b rw - cgroup none rw,blkio,cpu",
                         {{"cg/a b/box/cpu.cfs_quota_us", "450000"},
                          {"cg/a b/box/cpu.cfs_period_us", "100000"},
                          {"cg/a b/cpu.cfs_quota_us", "-1"},
                          {"cg/a b/cpu.cfs_period_us", "100000"}}),
              5);
    EXPECT_EQ(quota_with("", "", {}), UINT_MAX);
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

TEST(Settings, ThreadCountFollowsTheEnvironmentAndTheAffinityMask) {
    cpu_set_t original;
    ASSERT_EQ(sched_getaffinity(0, sizeof original, &original), 0);
    const auto cpus = std::min<unsigned>(CPU_COUNT(&original), system::cpu_quota());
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
