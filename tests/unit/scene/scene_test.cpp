// Scenes, against trying every pair and against the merged mesh.
#include <gts-bbox/scene.hpp>
#include <map>
#include <set>

#include "geometry/ray.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

using gts_bb::Scene;
using Ids = std::vector<std::int64_t>;

/// A scene, and beside it the plain facts.
struct Mirror {
    std::vector<Mesh> meshes{cube(), blob(1), moved(pipe(8, 12), {}, 0.2), moved(cube(), {}, 0.1)};
    std::vector<Index> indexes{meshes.begin(), meshes.end()};
    Scene scene;
    std::map<std::int64_t, std::pair<std::size_t, Pose>> parts;
    std::set<std::array<std::int64_t, 2>> ignored;

    std::int64_t any_part(Random& random) const {
        return std::next(parts.begin(), static_cast<std::ptrdiff_t>(random.below(parts.size())))
            ->first;
    }

    static Pose any_pose(Random& random) {
        if (random.one_in(3)) return shifted_by(random.on_lattice(2));
        Pose pose{any_rotation(random.bits()).rows, random.in_cube(3)};
        pose.rows[1] = random.one_of({1.0, 1.0, -1.0, 0.5}) * pose.rows[1];
        return pose;
    }

    void edit(Random& random) {
        std::vector<Pose> poses(random.one_of({1, 1, 3, 12}));
        for (Pose& pose : poses) pose = any_pose(random);
        const std::size_t choice = parts.empty() ? 0 : random.below(4);
        if (choice == 0) {
            const std::size_t kind = random.below(meshes.size());
            const Ids ids = scene.add(indexes[kind], PoseArray(poses));
            for (std::size_t i = 0; i < ids.size(); ++i)
                EXPECT_TRUE(parts.try_emplace(ids[i], kind, poses[i]).second);
        } else if (choice == 1) {
            Ids ids;
            for (const Pose& pose : poses) parts[ids.emplace_back(any_part(random))].second = pose;
            scene.move(ids, PoseArray(poses));
        } else if (choice == 2) {
            const Ids ids{any_part(random)};
            scene.remove(ids);
            parts.erase(ids[0]);
        } else {
            const Ids pair{any_part(random), any_part(random)};
            if (pair[0] == pair[1]) return;
            scene.ignore(pair);
            ignored.insert({std::ranges::min(pair), std::ranges::max(pair)});
        }
    }

    [[nodiscard]] std::map<std::int64_t, Index> placed() const {
        std::map<std::int64_t, Index> all;
        for (const auto& [id, part] : parts)
            all.emplace(id, posed(meshes[part.first], part.second));
        return all;
    }
};

void for_each_scene(const std::function<void(Random&, const Mirror&)>& property) {
    for_each_seed(40, [&](Random& random) {
        Mirror mirror;
        for (std::size_t edits = 1 + random.below(40); edits > 0; --edits) {
            if (edits % 8 == 0)
                std::ignore = mirror.scene.raycast(gts_bb::rays(Points(200), Points(200)));
            mirror.edit(random);
        }
        ASSERT_EQ(mirror.scene.size(), mirror.parts.size());
        property(random, mirror);
    });
}

TEST(Scene, ClashesAreThoseOfEveryPair) {
    for_each_scene([](Random& random, const Mirror& mirror) {
        const auto placed = mirror.placed();
        if (placed.empty()) return;
        const double margin = random.one_of({0.0, 0.0, 0.2});
        gts_bb::Options options;
        // By default a mirrored part faces as it was given, and its moved vertices the other way.
        options.solid = random.one_of({GTS_BB_SOLID_ALWAYS, GTS_BB_SOLID_NEVER});
        const Ids chosen{mirror.any_part(random), mirror.any_part(random)};
        Scene::Pairs all;
        Scene::Pairs of_chosen;
        for (const auto& [i, a] : placed) {
            for (const auto& [j, b] : placed) {
                if (i >= j || mirror.ignored.contains({i, j}) || !a.collides(b, margin, options))
                    continue;
                all.push_back({i, j});
                if (std::ranges::count(chosen, i) + std::ranges::count(chosen, j) > 0)
                    of_chosen.push_back({i, j});
            }
        }
        EXPECT_EQ(mirror.scene.clashes(margin, options), all);
        EXPECT_EQ(mirror.scene.clashes(chosen, margin, options), of_chosen);
    });
}

TEST(Scene, RaysThroughACrowdAgreeWithTheMergedMesh) {
    for_each_seed(4, [](Random& random) {
        const Point site = random.one_of({0.0, 1e10}) * Point{1, 1, 1};
        gts_bb::Scene scene;
        Mesh merged;
        for (int model = 0; model < 40; ++model) {
            const Mesh sliver{{{-1, -1, -1}, {1, 1, 1}, Point{1, 1, 1} + random.in_cube(0.1)},
                              {{0, 1, 2}}};
            std::vector<Pose> poses(1 + random.below(20));
            for (Pose& pose : poses) {
                pose = {any_rotation(random.bits()).rows, site + random.in_cube(1)};
                merged.add(pose.move(sliver.triangle(0)));
            }
            scene.add(Index(sliver), PoseArray(poses));
        }
        Points origins(2000);
        Points directions(2000);
        for (Point& p : origins) p = site + random.in_cube(1);
        for (Point& d : directions) d = random.in_cube(1);
        const GtsBBRays rays = gts_bb::rays(origins, directions);
        const auto hits = scene.raycast(rays);
        const Answers expected = Index(merged).raycast(rays);
        EXPECT_TRUE(std::ranges::equal(hits.t, expected.values));
        EXPECT_TRUE(std::ranges::equal(hits.part, expected.ids));
    });
}

TEST(Scene, RaysAtCornersAndEdgesOfStretchedPartsOnAMapAgreeWithTheMergedMesh) {
    for_each_seed(30, [](Random& random) {
        const Point site = random.one_of({0.0, 1e7}) * Point{1, 0.5, 0};
        const Mesh mesh = random.one_of({cube(), blob(2)});
        std::vector<Pose> poses(5);
        Mesh merged;
        for (Pose& pose : poses) {
            const double stretch = random.one_of({1.0, 1e-3, 30.0});
            const Pose own{{{{stretch, 0, 0}, {0, random.one_of({1.0, -0.1}), 0}, {0, 0, 1}}}, {}};
            pose = Pose{any_rotation(random.bits()).rows, site + random.in_cube(3)}.after(own);
            merged = joined(merged, posed(mesh, pose));
        }
        gts_bb::Scene scene;
        scene.add(Index(mesh), PoseArray(poses));
        Points origins;
        Points ends;
        for (int aim = 0; aim < 40; ++aim) {
            const auto [a, b, c] = merged.triangle(random.below(merged.faces.size()));
            const Point eye = site + random.in_cube(5);
            const bool is_bundle = random.one_in(2);
            for (int i = 0; i < 8; ++i) {
                origins.push_back(is_bundle ? eye : site + random.in_cube(5));
                ends.push_back(a + i / 1024.0 * (b - a));
            }
        }
        const GtsBBRays rays = gts_bb_segments(Rows(origins), Rows(ends));
        const auto hits = scene.raycast(rays);
        const Answers expected = Index(merged).raycast(rays);
        for (std::size_t i = 0; i < ends.size(); ++i) {
            ASSERT_EQ(hits.t[i], expected.values[i]);
            if (hits.part[i] < 0) continue;
            ASSERT_EQ(hits.part[i] * std::ssize(mesh.faces) + hits.id[i], expected.ids[i]);
        }
    });
}

TEST(Scene, NormalsAreThoseOfTheMovedFaces) {
    for_each_scene([](Random& random, const Mirror& mirror) {
        Points origins(200);
        Points directions(200);
        for (Point& p : origins) p = random.in_cube(4);
        for (Point& d : directions) d = random.in_cube(1);
        const auto hits = mirror.scene.raycast_with_normals(gts_bb::rays(origins, directions));
        for (std::size_t i = 0; i < origins.size(); ++i) {
            ASSERT_EQ(std::isnan(hits.normal[i][0]), hits.part[i] < 0);
            if (hits.part[i] < 0) continue;
            const auto& [kind, pose] = mirror.parts.at(hits.part[i]);
            const Point area = vector_area(pose.move(mirror.meshes[kind].triangle(hits.id[i])));
            ASSERT_LT(norm(Point{hits.normal[i]} - (1 / norm(area)) * area), 1e-9);
        }
    });
}

// These search in bundles.
TEST(Scene, RaysSideBySideAgreeWithTheMovedParts) {
    for_each_scene([](Random& random, const Mirror& mirror) {
        const Point eye = 0.5 * random.on_lattice(8);
        const Point aim = 0.5 * random.on_lattice(3);
        const Point step = random.one_of({0x1p-30, 0x1p-8, 0x1p-5}) * random.on_lattice(1);
        const auto [origins, ends] = side_by_side(random, eye, aim, step, 100);
        GtsBBRays rays = gts_bb_segments(Rows(origins), Rows(ends));
        rays.t_min = random.one_of({0.0, 0.5, -inf});
        rays.t_max = random.one_of({1.0, inf});
        gts_bb::Options options;
        options.cull = random.one_of({GTS_BB_CULL_NONE, GTS_BB_CULL_BACK});
        const auto hits = mirror.scene.raycast(rays, options);
        for (std::size_t i = 0; i < ends.size(); ++i) {
            const Ray ray{origins[i], origins[i], ends[i], rays.t_min, rays.t_max};
            using Best = std::tuple<double, std::int64_t, std::int64_t>;
            Best first{inf, -1, -1};
            for (const auto& [id, part] : mirror.parts) {
                const Mesh& mesh = mirror.meshes[part.first];
                for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
                    const auto hit = hit_triangle(ray, part.second.move(mesh.triangle(face)));
                    if (hit && (options.cull == GTS_BB_CULL_NONE || hit->facing > 0))
                        first = std::min(first, {hit->t, id, face});
                }
            }
            ASSERT_EQ(Best(hits.t[i], hits.part[i], hits.id[i]), first);
        }
    });
}

TEST(Scene, PointsAndRaysAgreeWithTheMovedParts) {
    for_each_scene([](Random& random, const Mirror& mirror) {
        Points points(200);
        Points directions(200);
        for (Point& p : points)
            p = random.one_in(4) ? 0.5 * random.on_lattice(5) : random.in_cube(4);
        for (Point& d : directions) d = random.one_in(4) ? Point{0, 0, 1} : random.in_cube(1);
        const GtsBBRays rays = gts_bb::rays(points, directions);
        using Best = std::tuple<double, std::int64_t, std::int64_t>;
        std::vector<Best> nearest(points.size(), {inf, -1, -1});
        std::vector<Best> first = nearest;
        Flags inside(points.size());
        for (const auto& [part, index] : mirror.placed()) {
            const Answers near = index.closest(points);
            const Answers hits = index.raycast(rays);
            const Flags holds = index.contains(points);
            for (std::size_t i = 0; i < points.size(); ++i) {
                nearest[i] = std::min(nearest[i], {near.values[i], part, near.ids[i]});
                first[i] = std::min(first[i], {hits.values[i], part, hits.ids[i]});
                inside[i] |= holds[i];
            }
        }
        // Few rays go through the tree that follows the edits, and many through a snapshot.
        for (std::size_t i = 0; i < 50; ++i) {
            const auto hit = mirror.scene.raycast(gts_bb::rays(points[i], directions[i]));
            ASSERT_EQ(Best(hit.t[0], hit.part[0], hit.id[0]), first[i]);
        }
        const auto near = mirror.scene.closest(points);
        const auto hits = mirror.scene.raycast(rays);
        for (std::size_t i = 0; i < points.size(); ++i) {
            ASSERT_EQ(Best(near.distance[i], near.part[i], near.id[i]), nearest[i]);
            ASSERT_EQ(Best(hits.t[i], hits.part[i], hits.id[i]), first[i]);
        }
        EXPECT_EQ(mirror.scene.contains(points), inside);
    });
}

TEST(Scene, AVisitorMeetsTheNearestPart) {
    for_each_scene([](Random& random, const Mirror& mirror) {
        const Index& visitor = mirror.indexes[2];
        const PoseArray start({{any_rotation(random.bits()).rows, random.in_cube(7)}});
        const PoseArray end({{any_rotation(random.bits()).rows, random.in_cube(3)}});
        double gap = inf;
        double t = inf;
        for (const auto& [part, index] : mirror.placed()) {
            gap = std::min(gap, index.clearance(visitor, start).distance[0]);
            t = std::min(t, index.sweep(visitor, start, end).t[0]);
        }
        EXPECT_EQ(mirror.scene.clearance(visitor, start).distance[0], gap);
        EXPECT_EQ(mirror.scene.collides(visitor, start, 0.3)[0] != 0, gap <= 0.3);
        EXPECT_NEAR(std::min(mirror.scene.sweep(visitor, start, end).t[0], 2.0), std::min(t, 2.0),
                    1e-4);
    });
}

TEST(Scene, OnlyTheStretchedBrickOfAWallClashes) {
    const Pose site{any_rotation().rows, {1e3, 1e3, 1e3}};
    std::vector<Pose> poses;
    for (const Point& centre : cell_centres(0, 10)) poses.push_back(shifted_by(centre));
    poses[555].rows[0][0] = 1.01;
    for (Pose& pose : poses) pose = site.after(pose);
    Scene scene;
    scene.add(Index(cube()), PoseArray(poses));
    EXPECT_EQ(scene.clashes_deeper_than(1e-3), (Scene::Pairs{{555, 655}}));
    EXPECT_LT(scene.bytes(), 500 * poses.size());
}

TEST(Scene, BarsThatCrossClash) {
    Scene scene;
    scene.add(Index(box({-5, -1, -1}, {5, 1, 1})));
    scene.add(Index(box({-1, -5, -0.5}, {1, 5, 0.5})));
    EXPECT_EQ(scene.clashes(), (Scene::Pairs{{0, 1}}));
    EXPECT_EQ(scene.clashes_deeper_than(1), (Scene::Pairs{{0, 1}}));
    EXPECT_EQ(scene.clashes_deeper_than(2), (Scene::Pairs{{0, 1}})) << "one passes right through";
    EXPECT_TRUE(scene.clashes_deeper_than(4.5).empty());
}

TEST(Scene, AFailedEditChangesNothing) {
    Index unit(cube());
    Scene scene;
    scene.add(unit, PoseArray({shifted_by({}), shifted_by({1, 0, 0}), shifted_by({5, 0, 0})}));
    scene.remove(Ids{2});
    Pose flat = shifted_by({});
    flat.rows[2] = {};
    expect_refusal(
        [&] {
            scene.move(Ids{0, 1}, PoseArray({shifted_by({9, 0, 0}), flat}));
        },
        {"[1]", "singular"});
    expect_refusal(
        [&] {
            scene.move(Ids{0, 2}, PoseArray({shifted_by({9, 0, 0}), shifted_by({})}));
        },
        {"[1]", "removed"});
    expect_refusal([&] { scene.remove(Ids{0, 7}); }, {"[1]"});
    expect_refusal(
        [&] {
            scene.add(unit, gts_bb::Poses::of_4x4(std::array<double, 16>{1, 0, 0, 0, 0, 1, 0, 0, 0,
                                                                         0, 1, 0, 3, 0, 0, 1}));
        },
        {"[0]", "transposed"});
    expect_refusal([&] { unit.refit(cube().vertices); }, {"scene"});
    EXPECT_EQ(scene.clashes(), (Scene::Pairs{{0, 1}}));
    EXPECT_EQ(scene.add(unit), 3);
    scene.remove(Ids{0, 1, 3});
    EXPECT_NO_THROW(unit.refit(cube().vertices));
}

}  // namespace

}  // namespace gts_bbox::test
