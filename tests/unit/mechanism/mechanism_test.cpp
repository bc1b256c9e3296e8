// Mechanisms, against kinematics with the C library's sines, and against dense samples of paths.
#include <gts-bbox/mechanism.hpp>

#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

using Numbers = std::vector<double>;

Pose pose_of(const gts_bb::Matrix& m) {
    return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[3], m[7], m[11]}};
}

/// A random tree, whose children may come before their parents, among some obstacles.
struct Robot {
    static constexpr int size = 7;
    double unit;
    Index limb;
    std::vector<const gts_bb::Index*> links;
    std::vector<int> parents;
    std::vector<Pose> origins;
    Points axes;
    std::vector<GtsBBJoint> kinds;
    gts_bb::Scene scene;

    explicit Robot(Random& random)
        : unit(random.one_of({1.0, 1000.0})),
          limb(moved(box({0.15, -0.05, -0.05}, {0.7, 0.05, 0.1}), {}, unit)) {
        const Point site = random.one_of({0.0, 5e5}) * Point{1, 10, 0};
        const bool is_in_floats = random.one_in(3);
        for (int link = 0; link < size; ++link) {
            links.push_back(random.one_in(6) ? nullptr : &limb);
            parents.push_back(
                link == size - 1 ? -1 : std::min(link + (random.one_in(4) ? 2 : 1), size - 1));
            Pose origin{any_rotation(random.bits()).rows,
                        link == size - 1 ? site : Point{0.8 * unit, 0, 0}};
            for (Point& row : origin.rows)
                row = is_in_floats ? in_floats({{row}, {}}).vertices[0] : row;
            origins.push_back(origin);
            axes.push_back(random.in_cube(3));
            kinds.push_back(random.one_of(
                {GTS_BB_JOINT_REVOLUTE, GTS_BB_JOINT_REVOLUTE, GTS_BB_JOINT_REVOLUTE,
                 link > 0 ? GTS_BB_JOINT_FIXED : GTS_BB_JOINT_REVOLUTE, GTS_BB_JOINT_PRISMATIC}));
        }
        const Index plate(moved(box({-0.4, -0.4, 0}, {0.4, 0.4, 0.001}), {}, unit));
        for (int i = 0; i < 6; ++i)
            scene.add(
                plate,
                PoseArray({{any_rotation(random.bits()).rows, site + random.in_cube(2 * unit)}}));
    }

    [[nodiscard]] gts_bb::Mechanism mechanism() const {
        return {links, parents, PoseArray(origins), axes, kinds};
    }

    [[nodiscard]] Numbers any_configuration(Random& random) const {
        Numbers q;
        for (const GtsBBJoint kind : kinds) {
            if (kind != GTS_BB_JOINT_FIXED)
                q.push_back(random.between(-1, 1) * (kind == GTS_BB_JOINT_PRISMATIC ? unit : 4));
        }
        return q;
    }

    [[nodiscard]] Pose pose(int link, const Numbers& q) const {
        if (link < 0) return Pose::identity();
        const auto fixed = std::count(kinds.begin(), kinds.begin() + link, GTS_BB_JOINT_FIXED);
        const Point axis = unit_vector(axes[link]);
        Pose joint = Pose::identity();
        if (kinds[link] == GTS_BB_JOINT_PRISMATIC) joint.shift = q[link - fixed] * axis;
        for (Point& row : joint.rows) {
            const double angle = kinds[link] == GTS_BB_JOINT_REVOLUTE ? q[link - fixed] : 0;
            row = std::cos(angle) * row - std::sin(angle) * cross(axis, row) +
                  (1 - std::cos(angle)) * dot(axis, row) * axis;
        }
        return pose(parents[link], q).after(origins[link]).after(joint);
    }

    /// The least distance, and its link and other link.
    [[nodiscard]] std::tuple<double, std::int64_t, std::int64_t> nearest(
        const std::vector<gts_bb::Matrix>& poses) const {
        std::tuple<double, std::int64_t, std::int64_t> least{inf, -1, -1};
        for (int a = 0; a < size; ++a) {
            if (links[a] == nullptr) continue;
            const PoseArray own({pose_of(poses[a])});
            least = std::min(least, {scene.clearance(limb, own).distance[0], a, -1});
            gts_bb::Scene alone;
            alone.add(limb, own);
            for (int b = a + 1; b < size; ++b) {
                if (links[b] != nullptr && parents[a] != b)
                    least = std::min(
                        least,
                        {alone.clearance(limb, PoseArray({pose_of(poses[b])})).distance[0], a, b});
            }
        }
        return least;
    }
};

Numbers between(const Numbers& start, const Numbers& end, double t) {
    Numbers q(start.size());
    for (std::size_t i = 0; i < q.size(); ++i) q[i] = start[i] + t * (end[i] - start[i]);
    return q;
}

TEST(Mechanism, AnswersAsItsLinksDoOneByOne) {
    for_each_seed(100, [](Random& random) {
        const Robot robot(random);
        const gts_bb::Mechanism mechanism = robot.mechanism();
        const Numbers q = robot.any_configuration(random);
        const std::vector<gts_bb::Matrix> poses = mechanism.poses(q);
        for (int link = 0; link < Robot::size; ++link) {
            const Point p = robot.unit * random.in_cube(1);
            EXPECT_LT(norm(pose_of(poses[link]).move(p) - robot.pose(link, q).move(p)), 1e-8);
        }
        const auto gap = mechanism.clearance(q, &robot.scene);
        EXPECT_EQ(std::tuple(gap.distance[0], gap.link[0], gap.other_link[0]),
                  robot.nearest(poses));
        EXPECT_EQ(gap.part[0] < 0, gap.other_link[0] >= 0);
        EXPECT_NEAR(norm(Point{gap.point[0]} - Point{gap.other_point[0]}), gap.distance[0], 1e-8);
        const double margin = random.one_of({0.0, gap.distance[0], 0.99 * gap.distance[0]});
        EXPECT_EQ(mechanism.collides(q, &robot.scene, margin)[0] != 0, gap.distance[0] <= margin);
    });
}

TEST(Mechanism, NoEarlierConfigurationOfASweepIsWithinTheMargin) {
    std::array<int, 2> outcomes{};
    for_each_seed(120, [&](Random& random) {
        const Robot robot(random);
        const gts_bb::Mechanism mechanism = robot.mechanism();
        const Numbers start = robot.any_configuration(random);
        const Numbers end =
            between(start, robot.any_configuration(random), random.one_of({1.0, 0.2}));
        const double margin = random.one_of({0.0, 0.02}) * robot.unit;
        const auto found = mechanism.sweep(start, end, &robot.scene, margin, 1e-4 * robot.unit);
        const double t = found.t[0];
        ++outcomes[t == inf ? 1 : 0];
        Numbers earlier;
        for (int i = 0; t > 0 && i < 1000; ++i)
            std::ranges::copy(between(start, end, std::min(t, 1.0) * i / 1000),
                              std::back_inserter(earlier));
        EXPECT_EQ(std::ranges::count(mechanism.collides(earlier, &robot.scene, margin), 1), 0);
        if (t == inf) return;
        const double reach = margin + 1e-4 * robot.unit;
        EXPECT_LE(mechanism.clearance(between(start, end, t), &robot.scene).distance[0], reach);
        EXPECT_LE(norm(Point{found.point[0]} - Point{found.other_point[0]}), reach);
    });
    EXPECT_GT(outcomes[0] + outcomes[1] < 20 ? 1 : std::min(outcomes[0], outcomes[1]), 0);
}

TEST(Mechanism, ALinkOffItsHingeCutsNoCorner) {
    const Index link(box({0.9, -0.1, -0.1}, {1.1, 0, 0.1}));
    gts_bb::Scene scene;
    scene.add(Index(box({0.7, 0.7, -1}, {0.72, 0.72, 1})));
    const gts_bb::Mechanism hinge({&link}, std::array{-1}, PoseArray({Pose::identity()}),
                                  Points{{0, 0, 1}});
    const auto found = hinge.sweep(Numbers{0}, Numbers{std::numbers::pi / 2}, &scene);
    const double angle = found.t[0] * std::numbers::pi / 2;
    EXPECT_LE(angle, std::atan2(0.7, 0.72));
    EXPECT_GT(angle, std::atan2(0.7, 0.72) - 1e-6);
    EXPECT_EQ(std::tuple(found.link[0], found.other_link[0], found.part[0]), std::tuple(0, -1, 0));
}

TEST(Mechanism, LeavesOutParentsAndIgnoredPairs) {
    const Index link(cube());
    gts_bb::Mechanism chain({&link, &link, &link}, std::array{-1, 0, 1},
                            PoseArray(std::vector(3, Pose::identity())), Points(3, {0, 0, 1}));
    const auto gap = chain.clearance(Numbers{0, 0, 0});
    EXPECT_EQ(std::tuple(gap.distance[0], gap.link[0], gap.other_link[0]), std::tuple(0.0, 0, 2));
    chain.ignore(std::array{2, 0});
    EXPECT_EQ(chain.collides(Numbers{0, 0, 0}), Flags{0});
    EXPECT_EQ(chain.sweep(Numbers{0, 0, 0}, Numbers{1, 2, 3}).t[0], inf);
}

TEST(Mechanism, ErrorsNameTheLinkOrTheRow) {
    const auto make = [](std::array<int, 3> parents, const Point& axis, const Pose& origin) {
        return gts_bb::Mechanism({nullptr, nullptr, nullptr}, parents,
                                 PoseArray({Pose::identity(), Pose::identity(), origin}),
                                 Points{{1, 0, 0}, axis, {1, 0, 0}});
    };
    const Pose same = Pose::identity();
    expect_refusal([&] { make({-1, 2, 1}, {0, 0, 1}, same); }, {"cycle", "link "});
    expect_refusal([&] { make({-1, 3, 1}, {0, 0, 1}, same); }, {"link 1", "parent 3"});
    expect_refusal([&] { make({-1, 0, 1}, {}, same); }, {"link 1", "zero axis"});
    expect_refusal([&] { make({-1, 0, 1}, {nan, 0, 0}, same); }, {"link 1", "not finite"});
    expect_refusal([&] { make({-1, 0, 1}, {0, 0, 1}, shifted_by({nan, 0, 0})); }, {"origins[2]"});
    expect_refusal(
        [&] {
            make({-1, 0, 1}, {0, 0, 1}, {{{{2, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {}});
        },
        {"link 2", "scales"});
    gts_bb::Mechanism sound = make({-1, 0, 1}, {0, 0, 1}, same);
    expect_refusal(
        [&] {
            return sound.collides(Numbers{0, 0, 0, 0, nan, 0});
        },
        {"q[1]", "joint 1"});
    expect_refusal([&] { return sound.poses(Numbers{0, 0}); }, {"whole configurations"});
    expect_refusal([&] { sound.ignore(std::array{0, 3}); }, {"pairs[0]", "link 3"});
}

}  // namespace
}  // namespace gts_bbox::test
