// Sweeps never report a contact late, nor far too early.
#include <gts-bbox/scene.hpp>

#include "runtime/work.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

double first_contact(const Index& fixed, const Index& moving, const Pose& start, const Pose& end,
                     double margin = 0) {
    return fixed.sweep(moving, PoseArray({start}), PoseArray({end}), margin, 1e-6, fixed.options)
        .t[0];
}

TEST(Sweep, NothingTunnelsThroughAThinWall) {
    const double t = first_contact(Index(box({5, -9, -9}, {5.001, 9, 9})), Index(cube()),
                                   shifted_by({}), shifted_by({10, 0, 0}));
    EXPECT_LE(t, 0.4);
    EXPECT_GT(t, 0.4 - 2e-7);
}

TEST(Sweep, ABarTurnsIntoAPost) {
    const double angle = std::numbers::pi / 2 *
                         first_contact(Index(box({1, 1, -1}, {1.1, 1.1, 1})),
                                       Index(box({0, -0.01, -0.1}, {3, 0, 0.1})), shifted_by({}),
                                       turn_about(2, std::numbers::pi / 2));
    EXPECT_LE(angle, std::atan2(1, 1.1));
    EXPECT_GT(angle, std::atan2(1, 1.1) - 1e-6);
}

TEST(Sweep, SlidingCloseAlongAFloorIsCheap) {
    Index floor(sheet(100));
    floor.options.threads = 1;
    const auto steps_at = [&](double height) {
        const std::uint64_t before = steps_spent();
        EXPECT_EQ(first_contact(floor, Index(cube()), shifted_by({5, 50, height}),
                                shifted_by({94, 50, height})),
                  inf);
        return steps_spent() - before;
    };
    EXPECT_LT(steps_at(1e-4), 30 * steps_at(0.5) + 20'000);
}

TEST(Sweep, LargeFlatFacesMeetInAFewStepsForEachFace) {
    const Pose turn = any_rotation();
    Index fine(posed(patchwork_cube({64, 64, 64, 64, 64, 64}), turn));
    fine.options.threads = 1;
    const std::uint64_t before = steps_spent();
    const double t =
        first_contact(fine, fine, shifted_by(turn.turn(Point{2, 0, 0})), shifted_by({}));
    EXPECT_LT(steps_spent() - before, 20 * fine.size());
    EXPECT_LE(t, 0.5);
    EXPECT_GT(t, 0.5 - 1e-6);
}

TEST(Sweep, OfBoxesInAStraightLineIsThatOfTheirSlabs) {
    for_each_seed(300, [](Random& random) {
        const Point size = abs(random.in_cube(1)) + Point{1e-4, 1e-4, 1e-4};
        const Point start = 4.0 * unit_vector(random.in_cube(1));
        const Point step = random.one_of({0.8, 2.0, 1e4}) * (random.in_cube(1.5) - start);
        double enter = 0;
        double leave = 1;
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [low, high] =
                std::minmax({(-size[k] - start[k]) / step[k], (1 - start[k]) / step[k]});
            enter = std::max(enter, low);
            leave = std::min(leave, high);
        }
        const double t = first_contact(Index(subdivided(cube())), Index(box({}, size)),
                                       shifted_by(start), shifted_by(start + step));
        if (enter > leave) {
            EXPECT_EQ(t, inf);
        } else {
            EXPECT_LE(t, enter);
            EXPECT_GE(t, enter - 2e-6 / std::ranges::min(abs(step)));
        }
    });
}

TEST(Sweep, NoEarlierPoseOfATurnIsWithinTheMargin) {
    const Index fixed(blob(2));
    const Index moving(turned(moved(pipe(6, 20), {0, 0, -1}, 0.1)));
    for_each_seed(60, [&](Random& random) {
        const Pose base = any_rotation(random.bits());
        const double angle = random.between(-3.1, 3.1);
        const std::size_t axis = random.below(3);
        const Point start = 2.5 * unit_vector(random.in_cube(1));
        const Point end = random.one_in(3) ? 0.7 * start : random.in_cube(2.5);
        const auto at = [&](double t) {
            return Pose{turn_about(axis, t * angle).after(base).rows, start + t * (end - start)};
        };
        const double margin = random.one_of({0.0, 0.05});
        const double t = first_contact(fixed, moving, at(0), at(1), margin);
        std::vector<Pose> earlier;
        for (int i = 0; t > 0 && i < 200; ++i) earlier.push_back(at(std::min(t, 1.0) * i / 200));
        EXPECT_EQ(fixed.collides(moving, PoseArray(earlier), margin), Flags(earlier.size(), 0));
        if (t < inf) {
            EXPECT_LE(fixed.clearance(moving, PoseArray({at(t)})).distance[0], margin + 1e-6);
        }
    });
}

TEST(RestingSweep, APartMayBeLiftedOrSlidButNotPushedIn) {
    for_each_seed(3, [](Random& random) {
        for (const Placement& place : placements(random)) {
            SCOPED_TRACE(place.name);
            Index slab(place(subdivided(box({-50, -50, -2}, {50, 50, 0}))));
            Index room(place(reversed(box({-50, 0, 0}, {50, 50, 9}))));
            const Index brick(place(cube()));
            for (Index* floor : {&slab, &room}) {
                floor->options.threads = 1;
                const auto t_for = [&](const Point& move) {
                    const PoseArray end({shifted_by(place.scale * place.pose.turn(move))});
                    return floor
                        ->sweep_deeper_than(brick, PoseArray({Pose::identity()}), end,
                                            0.01 * place.scale, 0, floor->options)
                        .t[0];
                };
                EXPECT_EQ(t_for({0, 0, 1}), inf);
                const std::uint64_t before = steps_spent();
                EXPECT_EQ(t_for({40, 0, 0}), inf);
                EXPECT_LT(steps_spent() - before, 200'000);
                EXPECT_NEAR(t_for({0, 0, -1}), 0.01, 1e-5 + 30 * place.error);
            }
        }
    });
}

TEST(RestingSweep, StopsWhenTheSceneWouldFirstListThePair) {
    const std::array fixed{Index(blob(1)), Index(moved(sheet(2), {-2, -2, 0}, 2))};
    const std::array moving{Index(box(-0.3, 0.3)), Index(moved(pipe(5, 100), {0, 0, -0.5}, 0.01))};
    for_each_seed(24, [&](Random& random) {
        const Index& a = fixed[random.below(2)];
        const Index& b = moving[random.below(2)];
        const Pose base = any_rotation(random.bits());
        const double angle = random.between(-2, 2);
        const Point start = random.in_cube(1) + Point{0, 0, 2.5};
        const Point end = random.in_cube(1);
        const auto at = [&](double t) {
            return Pose{turn_about(0, t * angle).after(base).rows, start + t * (end - start)};
        };
        const auto is_listed = [&](double t, double depth) {
            gts_bb::Scene scene;
            scene.add(a);
            scene.add(b, PoseArray({at(t)}));
            return !scene.clashes_deeper_than(depth).empty();
        };
        const double t = a.sweep_deeper_than(b, PoseArray({at(0)}), PoseArray({at(1)}), 0.05).t[0];
        for (int i = 0; i < 100; ++i)
            ASSERT_FALSE(is_listed(std::min(t, 1.0) * i / 100, 0.05)) << i;
        EXPECT_TRUE(t == inf || is_listed(t, 0.049) || is_listed(t + 1e-5, 0.049));
    });
}

TEST(Sweep, RefusesPosesThatDifferInScale) {
    Pose larger = shifted_by({});
    larger.rows[0][0] = 2;
    const Index unit(cube());
    expect_refusal(
        [&] {
            return unit.sweep(unit, PoseArray({shifted_by({}), shifted_by({})}),
                              PoseArray({shifted_by({}), larger}));
        },
        {"[1]", "scale"});
}

}  // namespace

}  // namespace gts_bbox::test
