#include "geometry/solid_angle.hpp"

#include "support/harness.hpp"

namespace gts_bbox::test {
namespace {

TEST(SolidAngle, PortableAtan2AgreesWithTheCLibrary) {
    Random random(1);
    for (int i = 0; i < 10000; ++i) {
        const auto [x, y, exponent] = static_cast<std::array<double, 3>>(random.in_cube(30));
        const double stretched = y * std::exp2(exponent);
        ASSERT_NEAR(portable_atan2(stretched, x) / std::atan2(stretched, x), 1, 1e-14);
    }
    EXPECT_EQ(portable_atan2(0.0, 0.0), 0);
    EXPECT_EQ(portable_atan2(0.0, -1.0), 0);
}

TEST(SolidAngle, AnOctantIsAnEighthOfTheSphere) {
    EXPECT_DOUBLE_EQ(solid_angle<double>({2, 0, 0}, {0, 3, 0}, {0, 0, 4}), std::numbers::pi / 2);
    EXPECT_DOUBLE_EQ(solid_angle<double>({2, 0, 0}, {0, 0, 4}, {0, 3, 0}), -std::numbers::pi / 2);
}

}  // namespace
}  // namespace gts_bbox::test
