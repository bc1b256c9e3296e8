// Awkward input may take only a few times the work of its plain twin.
#include "support/cliffs.hpp"

#include "runtime/work.hpp"
#include "support/harness.hpp"

namespace gts_bbox::test {
namespace {

TEST(Cliffs, NoneIsSteeperThanItsLimit) {
    for (const Cliff& cliff : cliffs(blob(5), 4000)) {
        if (!cliff.is_a_matter_of_steps) continue;
        const auto steps = [&](bool is_awkward) {
            const Queries queries = cliff.prepare(is_awkward);
            const std::uint64_t before = steps_spent();
            queries();
            return static_cast<double>(steps_spent() - before);
        };
        EXPECT_LT(steps(true) / steps(false), cliff.limit) << cliff.name;
    }
}

}  // namespace
}  // namespace gts_bbox::test
