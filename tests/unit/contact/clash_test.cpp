// What collides and what clashes by default: parts within parts, rooms, sheets and thin walls.
#include <gts-bbox/scene.hpp>

#include "runtime/work.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

gts_bb::Options with_solid(GtsBBSolid solid) {
    gts_bb::Options options;
    options.solid = solid;
    return options;
}

gts_bb::Scene scene_of(const Mesh& a, const Mesh& b) {
    gts_bb::Scene scene;
    scene.add(Index(a));
    scene.add(Index(b));
    return scene;
}

/// All four queries must agree, whichever part is asked.
void expect_collision(const Mesh& a, const Mesh& b, GtsBBSolid solid, bool expected) {
    const gts_bb::Options options = with_solid(solid);
    const PoseArray still({Pose::identity()});
    const std::array indexes{Index(a), Index(b)};
    for (std::size_t i = 0; i < 2; ++i) {
        const Index& own = indexes[i];
        const Index& other = indexes[1 - i];
        EXPECT_EQ(own.collides(other, 0, options), expected);
        EXPECT_EQ(own.clearance(other, inf, options).distance == 0, expected);
        EXPECT_EQ(own.sweep(other, still, still, 0, 0, options).t[0], expected ? 0 : inf);
    }
    EXPECT_EQ(scene_of(a, b).clashes(0, options).size(), expected ? 1 : 0);
}

Mesh without_top(const Mesh& mesh) {
    return without(mesh,
                   [&](const Triangle& t) { return bounds_of(t).low[2] == mesh.bounds().high[2]; });
}

TEST(Within, APartCollidesUnlessTheOuterOneIsARoom) {
    const Mesh corner = without(reversed(box(0, 5)),
                                [](const Triangle& t) { return max_norm(bounds_of(t).low) == 5; });
    for_each_seed(4, [&](Random& random) {
        for (const Placement& place : placements(random)) {
            SCOPED_TRACE(place.name);
            const Mesh inner = place(joined(box(7, 8), box(1, 2)));
            Mesh dented = subdivided(box(0, 5));
            for (int i = 0; i < 8; ++i) {
                Face& face = dented.faces[random.below(dented.faces.size())];
                std::swap(face[0], face[1]);
            }
            for (const Mesh& outer :
                 {box(0, 5), without_top(box(0, 5)), dented, with_t_junctions(box(0, 5), random)}) {
                expect_collision(place(outer), inner, GTS_BB_SOLID_OUTWARD, true);
                expect_collision(place(outer), inner, GTS_BB_SOLID_NEVER, false);
                expect_collision(place(reversed(outer)), inner, GTS_BB_SOLID_OUTWARD, false);
                expect_collision(place(reversed(outer)), inner, GTS_BB_SOLID_ALWAYS, true);
            }
            expect_collision(place(corner), inner, GTS_BB_SOLID_OUTWARD, false);
            expect_collision(place(joined(box(0, 5), reversed(box(0.5, 4)))), inner,
                             GTS_BB_SOLID_OUTWARD, false);
        }
    });
}

TEST(Within, NoSolidIsWorkedOutForPartsThatCannotHoldEachOther) {
    const Index ball(blob(4));
    const Index twin(blob(4));
    ASSERT_EQ(ball.collides(ball, PoseArray({shifted_by({1.6, 1.6, 1.6})})), Flags{0});
    ASSERT_EQ(twin.collides(twin, PoseArray({shifted_by({1.6, 1.6, 1.6})})), Flags{0});
    std::ignore = twin.inspect();
    EXPECT_LT(ball.bytes(), twin.bytes());
}

TEST(Within, NoOneVertexStandsForAPartThatPassesAHole) {
    const Mesh rod = box({0.4, 0.4, 0.2}, {0.6, 0.6, 3});
    for_each_seed(6, [&](Random& random) {
        for (const double way : {1.0, -1.0}) {
            const Pose mirror{{{{1, 0, 0}, {0, 1, 0}, {0, 0, way}}}, {}};
            const auto place = [&](const Mesh& mesh) {
                return shuffled(posed(way < 0 ? reversed(mesh) : mesh, mirror), random);
            };
            const Mesh cup = place(without_top(cube()));
            expect_collision(cup, place(rod), GTS_BB_SOLID_OUTWARD, true);
            EXPECT_NEAR(Index(cup).penetration(Index(place(rod))).lower, 0.6, 1e-4);
        }
    });
    expect_collision(tube(16, 4), box({-0.1, -0.1, -2}, {0.1, 0.1, 6}), GTS_BB_SOLID_OUTWARD, true);
    const PoseArray above({shifted_by({0, 0, 1.8})});
    const PoseArray lowered({shifted_by({0, 0, -0.1})});
    EXPECT_NEAR(Index(without_top(cube())).sweep(Index(rod), above, lowered).t[0], 1 / 1.9, 1e-5);
}

TEST(Within, HolesAreJudgedAsAPoseStretchesThem) {
    for_each_seed(20, [](Random& random) {
        const Point sizes{random.one_of({0.01, -0.01, 3.0}), 0.01, random.one_of({50.0, 0.02})};
        const Pose pose =
            any_rotation(random.bits())
                .after({{{{sizes[0], 0, 0}, {0, sizes[1], 0}, {0, 0, sizes[2]}}}, {}});
        gts_bb::Scene scene;
        scene.add(Index(tube(32, 1)), PoseArray({pose}));
        Points points(300);
        for (Point& p : points) {
            p = random.in({{-1.2, -1.2, 0}, {1.2, 1.2, 1}});
            // Just within the wall, or just beyond it.
            if (random.one_in(2))
                p = {random.one_of({-1.0, 1.0}) + random.one_of({-1e-6, 1e-6}), 0, p[2]};
            p = pose.move(p);
        }
        const Flags inside = scene.contains(points);
        const std::vector<double> windings = Index(posed(tube(32, 1), pose)).winding_number(points);
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_EQ(inside[i] != 0, abs(windings[i]) > 0.5);
    });
}

TEST(Within, ARefitChangesNoId) {
    for_each_seed(10, [](Random& random) {
        Mesh crumbs;
        for (int i = 0; i < 30; ++i) crumbs = joined(crumbs, moved(cube(), random.in_cube(9), 0.1));
        Mesh scattered = crumbs;
        for (Point& p : scattered.vertices) p = p + random.in_cube(0.5);
        Index refitted(scattered);
        refitted.refit(crumbs.vertices);
        const Index hall(box(-5, 5));
        const auto expected = hall.clearance(Index(crumbs));
        const auto found = hall.clearance(refitted);
        EXPECT_EQ(std::tie(found.distance, found.id, found.other_id, found.point),
                  std::tie(expected.distance, expected.id, expected.other_id, expected.point));
    });
}

TEST(Sheets, HaveTheDepthOfTheirDeepestPoint) {
    for_each_seed(6, [](Random& random) {
        for (const Placement& place : placements(random)) {
            SCOPED_TRACE(place.name);
            const double height = random.one_of({0.5, 0.125, 1.0, 0.0});
            const Index wide(place(moved(sheet(random.one_in(2) ? 1 : 7), {-3, -2, height}, 9)));
            const auto found = Index(place(cube())).penetration(wide);
            const double depth = min(height, 1 - height);
            EXPECT_NEAR(found.lower / place.scale, depth, 2e-4 + place.error);
            EXPECT_NEAR(found.upper / place.scale, depth, 2e-4 + place.error);
        }
    });
}

TEST(Sheets, ACloudClashesByItsDeepestPoint) {
    gts_bb::Scene scene = scene_of(cube(), box(0.9, 2));
    scene.add(Index::of_points({{0.5, 0.5, 0.25}, {5, 5, 5}, {1.5, 1.5, 1.99}}));
    EXPECT_EQ(scene.clashes_deeper_than(0.05), (gts_bb::Scene::Pairs{{0, 1}, {0, 2}}));
    const std::vector<double> depths = scene.penetration(scene.clashes()).lower;
    ASSERT_EQ(depths.size(), 3);
    EXPECT_NEAR(depths[0], 0.1, 1e-4);
    EXPECT_NEAR(depths[1], 0.25, 1e-4);
    EXPECT_NEAR(depths[2], 0.01, 1e-4);
}

struct Meeting {
    const char* name;
    Mesh first;
    Mesh second;
    bool is_clash;
};

std::vector<Meeting> meetings(Random& random) {
    const Mesh thin = moved(duct(32, 0.199, 0.2, 2), {0, 0, -1});
    const Mesh wall = moved(sheet(1), {-1, -1, 0}, 2);
    const Mesh plate = box({-1, -1, 0}, {1, 1, 0.001});
    const Mesh square = duct(4, 0.199, 0.2, 1);
    const auto rod = [](double from, double to) {
        return moved(pipe(12, (to - from) / 0.005), {0, 0, from}, 0.005);
    };
    const Pose aslant = turn_about(0, random.between(0.2, 1.3));
    return {
        {"ducts that cross", thin, posed(thin, turn_about(0, std::numbers::pi / 2)), true},
        {"ducts that cross aslant", thin, moved(posed(thin, aslant), {0.1, 0, 0}), true},
        {"a copy", thin, thin, true},
        {"a copy, cut otherwise", thin, subdivided(recut(thin)), true},
        {"ducts in each other's way", thin, moved(thin, {0, 0, 1.5}), true},
        {"a copy of a sheet", wall, subdivided(wall), true},
        {"a rod through a sheet", wall, posed(rod(-1, 1), aslant), true},
        {"a rod through a plate", plate, rod(-0.011, 0.012), true},
        {"a rod near a sheet's edge", wall, moved(rod(-1, 1), {0.993, 0, 0}), true},
        {"thin pipes that cross", moved(thin, {}, 0.04),
         posed(moved(thin, {}, 0.04), turn_about(0, 1.5)), true},
        {"sheets that cross", wall, posed(wall, aslant), true},
        {"a brick sunk into a floor", reversed(box(0, 5)), box({1, 1, -0.02}, {2, 2, 1}), true},
        {"a rod that just pierces", plate, rod(-0.009, 1), false},
        {"flush bricks", cube(), moved(cube(), {1, 0.25, 0}), false},
        {"bricks that overlap a little", cube(), moved(cube(), {0.992, 0.25, 0}), false},
        {"crossed beams", box({-2, 0, 0}, {2, 1, 1}), box({0, -2, 0.994}, {1, 2, 2}), false},
        {"a sheet on a wall", box({-3, -0.5, -1}, {3, 3, 0}), wall, false},
        {"a sheet on a wider one", wall, moved(wall, {}, 0.5), false},
        {"stacked plates", plate, moved(plate, {0, 0, 0.001}), false},
        {"ducts end to end", thin, moved(thin, {0, 0, 2}), false},
        {"turned ducts end to end", square, moved(posed(square, turn_about(2, 0.7)), {0, 0, 0.999}),
         false},
        {"a shaft in its bore", duct(32, 1, 2, 3), moved(pipe(45, 5), {0, 0, -1}), false},
        {"a shaft in a washer", duct(16, 0.2, 1, 0.001), moved(pipe(45, 25), {0, 0, -1}, 0.203),
         false},
        {"a thin shaft in a washer", duct(9, 0.005, 1, 0.001), rod(-1, 1), false},
        {"a square peg in its hole", duct(4, 0.2, 1, 0.001),
         subdivided(moved(pipe(4, 10), {0, 0, -1}, 0.207)), false},
        {"a duct in its opening", duct(4, 0.2, 1, 0.3), moved(square, {0, 0, -0.4}), false},
        {"a beam that rests aslant", box({-0.5, -1, -1}, {0.5, 1, 0}),
         posed(box({-9, 0, 0}, {9, 0.2, 0.2}), turn_about(1, 0.01)), false},
        {"a brick on a floor", reversed(box(0, 5)), box({1, 1, -0.005}, {2, 2, 1}), false},
    };
}

TEST(DeeperThan, ThinWallsHideNothingAndTouchingIsNoClash) {
    for_each_seed(2, [](Random& random) {
        for (const Meeting& meeting : meetings(random)) {
            for (const Placement& place : placements(random)) {
                const Mesh second = random.one_in(2) ? meeting.second : subdivided(meeting.second);
                const gts_bb::Scene scene = random.one_in(2)
                                                ? scene_of(place(meeting.first), place(second))
                                                : scene_of(place(second), place(meeting.first));
                EXPECT_EQ(scene.clashes_deeper_than(0.01 * place.scale).size(),
                          meeting.is_clash ? 1 : 0)
                    << meeting.name << ", " << place.name;
            }
        }
    });
}

TEST(DeeperThan, FollowsSolid) {
    const auto count = [](const Mesh& outer, GtsBBSolid solid) {
        return scene_of(outer, box(2, 3)).clashes_deeper_than(0.01, with_solid(solid)).size();
    };
    EXPECT_EQ(count(box(0, 5), GTS_BB_SOLID_OUTWARD), 1);
    EXPECT_EQ(count(box(0, 5), GTS_BB_SOLID_NEVER), 0);
    EXPECT_EQ(count(reversed(box(0, 5)), GTS_BB_SOLID_OUTWARD), 0);
    EXPECT_EQ(count(reversed(box(0, 5)), GTS_BB_SOLID_ALWAYS), 1);
}

TEST(DefaultTolerances, DoNotDependOnTheUnit) {
    const auto ask = [](double unit) {
        Index pipe(moved(duct(32, 50, 55, 6000), {}, unit));
        pipe.options.threads = 1;
        const std::uint64_t before = steps_spent();
        const double depth = pipe.penetration(pipe, 0, pipe.options).lower / unit;
        const double t = pipe.sweep(pipe, PoseArray({shifted_by({500 * unit, 0, 0})}),
                                    PoseArray({Pose::identity()}), 0, 0, pipe.options)
                             .t[0];
        return std::tuple(depth, t, steps_spent() - before);
    };
    EXPECT_EQ(ask(1), ask(0x1p-10));
    EXPECT_NEAR(std::get<0>(ask(1)), 5, 0.05);
}

TEST(Scenes, OneTradeAgainstAnother) {
    for_each_seed(20, [](Random& random) {
        gts_bb::Scene scene;
        std::vector<Pose> poses(30);
        for (Pose& pose : poses) pose = shifted_by(random.in_cube(2));
        scene.add(Index(cube()), PoseArray(poses));
        std::array<std::vector<std::int64_t>, 2> trades;
        for (std::size_t i = 0; i < 30; ++i)
            trades[i % 2].push_back(static_cast<int>(random.below(30)));
        const auto has = [&](std::size_t trade, std::int64_t part) {
            return std::ranges::count(trades[trade], part) > 0;
        };
        gts_bb::Scene::Pairs expected = scene.clashes();
        std::erase_if(expected, [&](const auto& pair) {
            return !(has(0, pair[0]) && has(1, pair[1])) && !(has(1, pair[0]) && has(0, pair[1]));
        });
        EXPECT_EQ(scene.clashes_against(trades[0], trades[1]), expected);
    });
}

TEST(Scenes, GiveTheirPartsBack) {
    gts_bb::Scene scene = scene_of(cube(), blob(1));
    scene.add(Index(sheet(2)), PoseArray({shifted_by({1, 2, 3})}));
    scene.remove(std::array{0});
    EXPECT_EQ(scene.parts(), (std::vector<std::int64_t>{1, 2}));
    EXPECT_EQ(scene.poses(std::array{2})[0],
              (gts_bb::Matrix{1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1}));
    EXPECT_EQ(scene.index(1).size(), 32);
    expect_refusal([&] { return scene.index(0); }, {"removed"});
}

}  // namespace
}  // namespace gts_bbox::test
