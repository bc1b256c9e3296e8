// Pairs of shapes made of long thin faces, beside the same with a tenth of the faces.
#include "support/cliffs.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

/// Strips of length 10 along z, side by side across a width of 2.
Mesh strips(std::uint32_t count) {
    Mesh mesh;
    for (std::uint32_t i = 0; i <= count; ++i) {
        mesh.vertices.insert(mesh.vertices.end(),
                             {{2.0 * i / count - 1, 0, 0}, {2.0 * i / count - 1, 0, 10}});
        if (i > 0)
            mesh.faces.insert(mesh.faces.end(),
                              {{2 * i - 2, 2 * i, 2 * i + 1}, {2 * i - 2, 2 * i + 1, 2 * i - 1}});
    }
    return mesh;
}

struct Meeting {
    std::string name;
    std::function<Mesh(std::uint32_t sides)> shape;
    Pose site;  ///< of the first
    Pose turn;  ///< of the second against it
};

void add(std::vector<Cliff>& all, const Meeting& meeting, const char* query, double axes_apart,
         const std::function<void(const Index&, const Index&, const PoseArray&)>& ask) {
    all.push_back(
        {query + meeting.name + ", of 2,000 sides, not 200", 20, [=](bool is_awkward) -> Queries {
             const Mesh mesh = moved(meeting.shape(is_awkward ? 2000 : 200), {0, 0, -5});
             const Point across =
                 unit_vector(cross(Point{0, 0, 1}, meeting.turn.turn(Point{0, 0, 1})));
             const Pose pose = meeting.site.after({meeting.turn.rows, axes_apart * across});
             return warmed([=, a = shared(Index(posed(mesh, meeting.site))),
                            b = shared(Index(mesh))] { ask(*a, *b, PoseArray({pose})); });
         }});
}

}  // namespace

void add_slender_cliffs(std::vector<Cliff>& all) {
    const auto open = [](std::uint32_t sides) { return tube(sides, 10); };
    const auto capped = [](std::uint32_t sides) { return pipe(sides, 10); };
    const auto cone = [](std::uint32_t sides) {
        Mesh mesh = pipe(sides, 10);
        for (Point& p : mesh.vertices)
            p = {p[0] * (1 - 0.02 * p[2]), p[1] * (1 - 0.02 * p[2]), p[2]};
        return mesh;
    };
    const std::vector<Meeting> meetings{
        {"tubes at 60 degrees", open, Pose::identity(),
         turn_about(2, std::numbers::pi / 4).after(turn_about(0, std::numbers::pi / 3))},
        {"turned pipes", capped, any_rotation(5), any_rotation(6)},
        {"turned pipes at 6 degrees", capped, any_rotation(7), turn_about(0, 0.1)},
        {"turned cones", cone, any_rotation(8), any_rotation(9)},
    };
    for (const Meeting& meeting : meetings) {
        add(all, meeting, "collides: ", 2.1,
            [](auto& a, auto& b, auto& pose) { std::ignore = a.collides(b, pose, 0, a.options); });
        add(all, meeting, "clearance: ", 2.1, [](auto& a, auto& b, auto& pose) {
            std::ignore = a.clearance(b, pose, inf, a.options);
        });
        add(all, meeting, "exact pairs: ", 0.7, [](auto& a, auto& b, auto& pose) {
            std::ignore =
                a.plain().pairs(b, GTS_BB_TEST_EXACT, gts_bb::Options(a.options).set_pose(pose));
        });
    }
    all.push_back(
        {"clearance within 1e-6: crossed sheets of 5,000 strips, not 500", 20,
         [](bool is_awkward) -> Queries {
             return [a = shared(Index(moved(strips(is_awkward ? 5000 : 500), {0, 0, -5})))] {
                 const Pose pose{turn_about(1, std::numbers::pi / 2).rows, {0, 0.01, 0}};
                 std::ignore = a->clearance(*a, PoseArray({pose}), inf, 1e-6, a->options);
             };
         }});
}

}  // namespace gts_bbox::test
