// Allocations and thread starts that fail. The linker routes the library's calls through the
// wrappers below.
#include <atomic>

#include "support/harness.hpp"
#include "support/shapes.hpp"
#include "unit/index/every_query.hpp"

namespace {

std::atomic<long> allocations_until_failure = -1;
std::atomic<long> live_allocations = 0;
std::atomic<long> threads_that_can_start = 1'000'000;

void* allocate(std::size_t size, std::size_t alignment) {
    if (allocations_until_failure-- == 0) throw std::bad_alloc();
    void* block = nullptr;
    if (posix_memalign(&block, std::max(alignment, alignof(std::max_align_t)), size) != 0)
        throw std::bad_alloc();
    ++live_allocations;
    return block;
}

[[gnu::noinline]] void release(void* block) {
    if (block != nullptr) --live_allocations;
    std::free(block);
}

}  // namespace

// clang-format off
void* operator new(std::size_t size) { return allocate(size, 1); }
void* operator new[](std::size_t size) { return allocate(size, 1); }
void* operator new(std::size_t size, std::align_val_t alignment) { return allocate(size, static_cast<std::size_t>(alignment)); }
void* operator new[](std::size_t size, std::align_val_t alignment) { return allocate(size, static_cast<std::size_t>(alignment)); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { release(block); }
// clang-format on

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
extern "C" int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                     void* (*run)(void*), void* argument) {
    return threads_that_can_start-- > 0 ? __real_pthread_create(thread, attributes, run, argument)
                                        : EAGAIN;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace gts_bbox::test {
namespace {

class Faults : public testing::Test {
protected:
    /// Fails the first allocation of `call`, then the second, and so on until it gets through.
    static void fail_each_allocation(const std::function<GtsBBStatus()>& call) {
        for (long granted = 0;; ++granted) {
            const long live_before = live_allocations;
            allocations_until_failure = granted;
            const GtsBBStatus status = call();
            const bool has_failed = allocations_until_failure.exchange(-1) < 0;
            const long leaked = live_allocations - live_before;
            if (!has_failed) {
                ASSERT_EQ(status, GTS_BB_OK);
                ASSERT_GT(granted, 0);
                return;
            }
            ASSERT_EQ(status, GTS_BB_ERROR_MEMORY);
            ASSERT_EQ(leaked, 0);
            ASSERT_NE(std::string(gts_bb_last_error()).find("out of memory"), std::string::npos);
        }
    }

    Mesh mesh = blob_with_a_hole(2);
    Index index{mesh};
    Index other{moved(blob(1), {0.1, 0, 0})};
};

TEST_F(Faults, EachAllocationOfABuild) {
    const std::vector<Box3> boxes(50);
    const auto build = [](auto make) {
        fail_each_allocation([&] {
            GtsBBIndex* made = nullptr;
            const GtsBBStatus status = make(&made);
            gts_bb_index_free(made);
            return status;
        });
    };
    build([&](GtsBBIndex** made) {
        return gts_bb_index_new_triangles(Rows(mesh.vertices), Rows(mesh.faces), nullptr, made);
    });
    build([&](GtsBBIndex** made) {
        return gts_bb_index_new_segments(Rows(mesh.vertices), nullptr, nullptr, made);
    });
    build([&](GtsBBIndex** made) {
        return gts_bb_index_new_points(Rows(mesh.vertices), nullptr, made);
    });
    build([&](GtsBBIndex** made) { return gts_bb_index_new_boxes(Rows(boxes), nullptr, made); });
}

TEST_F(Faults, EachAllocationOfAQuery) {
    GtsBBOptions options = GTS_BB_OPTIONS_INIT;
    options.threads = 2;
    options.progress = [](std::size_t, std::size_t, void*) { return 0; };
    std::vector<Point> many(2100, {0, 0, 3});
    many[0] = mesh.vertices[0];
    const std::vector<Point> few(mesh.vertices.begin(), mesh.vertices.begin() + 5);
    const std::vector<Box3> boxes{mesh.bounds()};
    const GtsBBRays rays = gts_bb_rays(Rows(few), Rows(few));
    GtsBBDistanceStats stats;
    GtsBBHausdorff farthest;

    // What these work out stays with the index.
    fail_each_allocation([&] { return gts_bb_index_is_closed(index, nullptr); });
    fail_each_allocation([&] { return gts_bb_index_is_closed(other, nullptr); });
    fail_each_allocation([&] {
        return gts_bb_index_signed_distance_one(index, 0, 0, 0, inf, nullptr, nullptr, nullptr,
                                                nullptr);
    });
    for (const GtsBBIndex* each : {index.get(), other.get()}) {
        fail_each_allocation(
            [&] { return gts_bb_index_measure(each, nullptr, nullptr, nullptr, nullptr); });
    }
    fail_each_allocation([&] { return gts_bb_index_winding_number_one(index, 0, 0, 0, nullptr); });
    for (const auto query : {gts_bb_index_closest, gts_bb_index_signed_distance}) {
        fail_each_allocation([&] {
            return query(index, Rows(many), inf, &options, nullptr, nullptr, nullptr, nullptr);
        });
    }
    fail_each_allocation([&] {
        return gts_bb_index_nearest(index, Rows(many), 3, inf, &options, nullptr, nullptr);
    });
    fail_each_allocation(
        [&] { return gts_bb_index_contains(index, Rows(many), &options, nullptr); });
    fail_each_allocation(
        [&] { return gts_bb_index_winding_number(index, Rows(many), &options, nullptr); });
    fail_each_allocation(
        [&] { return gts_bb_index_distance_stats(index, other, 1, &options, &stats); });
    fail_each_allocation(
        [&] { return gts_bb_index_hausdorff(index, other, 0.01, &options, &farthest); });

    const GtsBBGrid grid = gts_bb::grid({}, {0.5, 0.5, 0.5}, {3, 3, 3});
    std::array<double, 27> cells{};
    fail_each_allocation([&] {
        return gts_bb_index_signed_distance_grid(index, &grid, 1, GTS_BB_DOUBLE, &options,
                                                 cells.data());
    });

    const auto list = [](auto query) {
        fail_each_allocation([&] {
            GtsBBList* made = nullptr;
            const GtsBBStatus status = query(&made);
            gts_bb_list_free(made);
            return status;
        });
    };
    list([&](GtsBBList** made) {
        return gts_bb_index_within(index, Rows(many), 0.5, &options, made);
    });
    list([&](GtsBBList** made) { return gts_bb_index_raycast_all(index, &rays, &options, made); });
    list([&](GtsBBList** made) {
        return gts_bb_index_overlap(index, Rows(boxes), GTS_BB_TEST_EXACT, &options, made);
    });
    list([&](GtsBBList** made) {
        return gts_bb_index_pairs(index, other, GTS_BB_TEST_EXACT, &options, made);
    });
    list([&](GtsBBList** made) {
        return gts_bb_index_self_pairs(index, GTS_BB_TEST_BOXES, &options, made);
    });

    fail_each_allocation([&] {
        return gts_bb_index_penetration(index, other, nullptr, 0.3, &options, nullptr, nullptr,
                                        nullptr);
    });
    fail_each_allocation([&] {
        GtsBBCurves* made = nullptr;
        const GtsBBStatus status =
            gts_bb_index_intersection(index, other, nullptr, &options, &made);
        gts_bb_curves_free(made);
        return status;
    });

    EXPECT_EQ(digest_of_every_query(index, other, 100),
              digest_of_every_query(Index(mesh), other, 100));
}

TEST_F(Faults, EachAllocationOfAWayOutOrAMechanism) {
    const Index unit(cube());
    const PoseArray near({shifted_by({0.9, 0.2, 0.3})});
    const PoseArray far({shifted_by({3, 0, 0})});
    const std::vector<std::int32_t> parents{-1};
    const Points axes{{0, 0, 1}};
    const std::vector<double> q{1};
    gts_bb::Scene scene;
    scene.add(unit, near);
    const auto separate = [&] {
        return gts_bb_index_separation(unit, unit, &near, 0.1, nullptr, nullptr);
    };
    std::ignore = std::tuple(separate(), unit.measure());
    fail_each_allocation(separate);
    fail_each_allocation([&] {
        return gts_bb_index_sweep_deeper_than(unit, unit, &far, &near, 0.05, 0.01, nullptr, nullptr,
                                              nullptr, nullptr, nullptr, nullptr);
    });
    fail_each_allocation([&] {
        GtsBBMechanism* made = nullptr;
        GtsBBStatus status = gts_bb_mechanism_new(Rows(parents), &far, Rows(axes), nullptr, &made);
        if (status == GTS_BB_OK) status = gts_bb_mechanism_set_link(made, 0, unit);
        if (status == GTS_BB_OK)
            status = gts_bb_mechanism_sweep(made, Rows(q), Rows(q), scene.get(), 2, 0, nullptr,
                                            nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                                            nullptr, nullptr);
        gts_bb_mechanism_free(made);
        return status;
    });
}

TEST_F(Faults, AnEditOfASceneIsWholeOrNotAtAll) {
    const PoseArray poses(std::vector(40, Pose::identity()));
    for (long granted = 0;; ++granted) {
        gts_bb::Scene scene;
        scene.add(index);
        scene.add(other);
        allocations_until_failure = granted;
        const GtsBBStatus status = gts_bb_scene_add(scene.get(), other, &poses, nullptr);
        allocations_until_failure = -1;
        ASSERT_EQ(scene.size(), status == GTS_BB_OK ? 42 : 2);
        if (status == GTS_BB_OK) break;
        ASSERT_EQ(scene.clashes(0.5), (gts_bb::Scene::Pairs{{0, 1}}));
    }
}

TEST_F(Faults, OneQueryAtATimeNeedsNoMemory) {
    const Point p{0.1, 0.2, 0.3};
    const gts_bb::Index& plain = index;
    const gts_bb::Rows<3> row(p);
    std::ignore = plain.signed_distance(p);
    allocations_until_failure = 0;
    const auto answers =
        std::tuple(plain.closest(p).id, plain.signed_distance(p).id, plain.raycast(p, p).id,
                   plain.raycast_any(p, p), plain.clearance(other).id,
                   gts_bb_index_nearest(index, &row, 8, inf, nullptr, nullptr, nullptr));
    EXPECT_EQ(allocations_until_failure.exchange(-1), 0);
    EXPECT_EQ(std::get<0>(answers), std::get<1>(answers));
}

TEST_F(Faults, ARefitThatCannotRebuildIsStillRight) {
    Mesh scrambled = mesh;
    Random random(1);
    std::ranges::generate(scrambled.vertices, [&] { return random.in_cube(1); });
    const Table expected = Index(scrambled).within(mesh.vertices, 0.3);
    for (long granted = 0; granted < 30; ++granted) {
        Index refitted(mesh);
        allocations_until_failure = granted;
        const GtsBBStatus status = gts_bb_index_refit(refitted, Rows(scrambled.vertices), nullptr);
        const bool has_failed = allocations_until_failure.exchange(-1) < 0;
        ASSERT_TRUE(has_failed || granted > 3);
        ASSERT_EQ(status, GTS_BB_OK);
        ASSERT_EQ(refitted.within(mesh.vertices, 0.3), expected);
    }
}

TEST_F(Faults, ARefitNeedsNoMemory) {
    const Mesh shifted = moved(mesh, {1, 2, 3});
    allocations_until_failure = 0;
    const GtsBBStatus status = gts_bb_index_refit(index, Rows(shifted.vertices), nullptr);
    allocations_until_failure = -1;
    EXPECT_EQ(status, GTS_BB_OK);
}

TEST_F(Faults, ACallFinishesOnTheThreadsThatStart) {
    index.options.threads = 4;
    const std::uint64_t expected = digest_of_every_query(index, other, 5000);
    for (const long allowed : {0, 1}) {
        threads_that_can_start = allowed;
        EXPECT_EQ(digest_of_every_query(index, other, 5000), expected);
        EXPECT_LT(threads_that_can_start.exchange(1'000'000), 0) << "no thread was refused";
    }
}

}  // namespace
}  // namespace gts_bbox::test
