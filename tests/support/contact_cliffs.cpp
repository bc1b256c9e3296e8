// Depths, sweeps and scenes on awkward parts.
#include <gts-bbox/scene.hpp>

#include "support/cliffs.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

Queries depth_of(const Mesh& mesh, const Point& shift) {
    return warmed([=, a = shared(Index(mesh))] {
        std::ignore = a->penetration(*a, PoseArray({shifted_by(shift)}), 0, a->options);
    });
}

Queries sweep_of(const Mesh& fixed, const Mesh& moving, const Point& from, const Point& to) {
    return warmed([=, a = shared(Index(fixed)), b = shared(Index(moving))] {
        std::ignore = a->sweep(*b, PoseArray({shifted_by(from)}), PoseArray({shifted_by(to)}), 0, 0,
                               a->options);
    });
}

/// Runs `ask(searched, options)` on a scene of the parts, or on one index of their moved vertices.
template <class Ask>
Queries on_parts(bool is_scene, const Mesh& part, const std::vector<Pose>& poses, Ask ask) {
    gts_bb::Options options;
    options.threads = 1;
    if (is_scene) {
        const auto scene = std::make_shared<gts_bb::Scene>();
        scene->add(Index(part), PoseArray(poses));
        return warmed([=] { ask(*scene, options); });
    }
    Mesh whole;
    for (const Pose& pose : poses) whole = joined(std::move(whole), posed(part, pose));
    return warmed([=, index = shared(Index(whole))] { ask(index->plain(), options); });
}

std::vector<Pose> scattered(std::size_t count, std::uint64_t seed) {
    std::vector<Pose> poses;
    for (const Point& p : points_in({{}, {30, 30, 30}}, count, seed))
        poses.push_back({any_rotation(seed + poses.size()).rows, p});
    return poses;
}

}  // namespace

void add_contact_cliffs(std::vector<Cliff>& all) {
    all.push_back({"depth: ducts that overlap, not rods", 20, [](bool is_awkward) {
                       return depth_of(
                           is_awkward ? duct(32, 45, 50, 250) : moved(pipe(32, 5), {}, 50),
                           {0, 0, 200});
                   }});
    all.push_back({"depth: hollow balls in one place, not solid ones", 20,
                   [](bool is_awkward) {
                       Mesh ball = blob(3);
                       for (Point& p : ball.vertices) p = unit_vector(p);
                       return depth_of(
                           is_awkward ? joined(ball, reversed(moved(ball, {}, 0.9))) : ball, {});
                   },
                   false});
    all.push_back({"sweep: turned cubes of 49,000 faces meet face to face", 50,
                   [](bool is_awkward) {
                       const Pose turn = is_awkward ? any_rotation() : Pose::identity();
                       const Mesh fine = posed(patchwork_cube({64, 64, 64, 64, 64, 64}), turn);
                       return sweep_of(fine, fine, turn.turn(Point{2, 0, 0}), {});
                   },
                   false});
    all.push_back(
        {"sweep: a shaft along its bore, 0.001 clear and not 0.1", 50, [](bool is_awkward) {
             return sweep_of(duct(512, is_awkward ? 1.001 : 1.1, 2, 4), pipe(512, 6), {0, 0, -7},
                             {0, 0, 5});
         }});
    all.push_back({"clearance: a scene, not one index of its parts", 1.5,
                   [](bool is_awkward) {
                       const auto ask = [tool = shared(Index(moved(blob(3), {}, 0.3))),
                                         poses = scattered(300, 1000)](auto& searched,
                                                                       auto& options) {
                           std::ignore = searched.clearance(*tool, PoseArray(poses), inf, options);
                       };
                       return on_parts(is_awkward, blob(3), scattered(300, 1), ask);
                   },
                   false});
    all.push_back({"inside and rays: an open pipe in a pose that stretches it 5,000 times", 5,
                   [](bool is_awkward) {
                       const auto ask = [origins =
                                             points_in({{-0.02, -0.02, 0}, {0.02, 0.02, 50}}, 4000),
                                         ways = points_in({{-1, -1, -1}, {1, 1, 1}}, 4000, 2)](
                                            auto& searched, auto& options) {
                           std::ignore = searched.contains(origins, options);
                           std::ignore = searched.raycast(gts_bb::rays(origins, ways), options);
                       };
                       return on_parts(is_awkward, tube(32, 1),
                                       {{{{{0.01, 0, 0}, {0, 0.01, 0}, {0, 0, 50}}}, {}}}, ask);
                   }});
}

}  // namespace gts_bbox::test
