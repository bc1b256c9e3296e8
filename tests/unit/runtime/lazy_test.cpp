#include "runtime/lazy.hpp"

#include "support/harness.hpp"

namespace gts_bbox::test {
namespace {

TEST(Lazy, IsBuiltOnceAndNobodyWaitsForIt) {
    Lazy<int> lazy;
    const int* built = lazy.get([&] {
        EXPECT_EQ(lazy.get([] { return 1; }), nullptr);
        return 2;
    });
    EXPECT_EQ(*built, 2);
    EXPECT_EQ(lazy.get([] { return 3; }), built);
}

TEST(Lazy, IsDoneWithoutIfMemoryRunsOut) {
    Lazy<int> lazy;
    EXPECT_EQ(lazy.get([]() -> int { throw std::bad_alloc(); }), nullptr);
    EXPECT_EQ(lazy.get([] { return 1; }), nullptr);
}

}  // namespace
}  // namespace gts_bbox::test
