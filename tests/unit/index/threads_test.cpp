// Threads and progress.
#include <thread>

#include "support/harness.hpp"
#include "unit/index/every_query.hpp"

namespace gts_bbox::test {
namespace {

class Threads : public testing::Test {
protected:
    Index index{blob_with_a_hole(4)};
    Index other{moved(blob(3), {0.1, 0, 0})};
    std::vector<Point> points = std::vector<Point>(20000, {0.3, 0.2, 0.1});
};

TEST_F(Threads, TheirNumberChangesNoBit) {
    index.options.threads = 1;
    const std::uint64_t expected = digest_of_every_query(index, other, 33000);
    index.options.threads = 5;
    EXPECT_EQ(digest_of_every_query(index, other, 33000), expected);
}

TEST_F(Threads, EightQueryOneIndex) {
    const std::uint64_t expected = digest_of_every_query(Index(blob_with_a_hole(4)), other, 300);
    std::array<std::thread, 8> threads;
    for (std::thread& thread : threads) {
        thread = std::thread(
            [&, expected] { EXPECT_EQ(digest_of_every_query(index, other, 300), expected); });
    }
    for (std::thread& thread : threads) thread.join();
}

TEST_F(Threads, ProgressComesOnTheCallingThreadAndMayQuery) {
    struct Watch {
        const Index& index;
        std::thread::id caller;
        std::vector<std::size_t> left;
    } watch{other, std::this_thread::get_id(), {}};
    index.options.threads = 4;
    index.options.progress_data = &watch;
    index.options.progress = [](std::size_t done, std::size_t total, void* data) {
        auto& seen = *static_cast<Watch*>(data);
        EXPECT_EQ(std::this_thread::get_id(), seen.caller);
        EXPECT_EQ(seen.index.contains({{0, 0, 0}})[0], 1);
        seen.left.push_back(total - done);
        return 0;
    };
    EXPECT_EQ(index.contains(points)[0], 1);
    ASSERT_FALSE(watch.left.empty());
    EXPECT_TRUE(std::ranges::is_sorted(watch.left, std::greater()));
    EXPECT_EQ(watch.left.back(), 0U);
}

TEST_F(Threads, ProgressMayCancelOrThrow) {
    GtsBBOptions options = GTS_BB_OPTIONS_INIT;
    options.progress = [](std::size_t, std::size_t, void*) { return 1; };
    std::vector<double> distances(points.size(), -1);
    EXPECT_EQ(gts_bb_index_closest(index, Rows(points), inf, &options, distances.data(), nullptr,
                                   nullptr, nullptr),
              GTS_BB_ERROR_CANCELLED);
    EXPECT_GT(std::ranges::count(distances, -1), 10000);
    GtsBBHausdorff farthest;
    EXPECT_EQ(gts_bb_index_hausdorff(index, other, 1e-6, &options, &farthest),
              GTS_BB_ERROR_CANCELLED);

    index.options.threads = 4;
    index.options.progress = [](std::size_t, std::size_t, void*) -> int {
        throw std::range_error("stop");
    };
    EXPECT_THROW(std::ignore = index.within(points, 1), std::range_error);
}

}  // namespace
}  // namespace gts_bbox::test
