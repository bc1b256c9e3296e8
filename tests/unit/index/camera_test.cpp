// Rays that run side by side search as bundles, in floats. They must still give the bits of brute
// force where floats cannot tell: beside edges, on faces that lie on each other, and at their ends.
#include <gts-bbox/scene.hpp>

#include "geometry/ray.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

constexpr std::size_t bundle_size = 8;

/// Between 10^low and 10^high.
double any_magnitude(Random& random, double low, double high) {
    return std::pow(10, random.between(low, high));
}

struct Copies {
    Mesh mesh;
    std::vector<Pose> poses;

    [[nodiscard]] Mesh merged() const {
        Mesh all;
        for (const Pose& pose : poses) all = joined(std::move(all), posed(mesh, pose));
        return all;
    }
};

/// Walls that overlap and share planes, some of them mirrored.
Copies walls(Random& random) {
    Copies all{cube(), {}};
    while (all.poses.size() < 30) {
        Point size{random.whole(1, 6), random.whole(1, 6), random.one_of({-3.0, 3.0})};
        size[random.below(3)] = random.one_of({0.25, 1e-3, 1e-6});
        all.poses.push_back(
            {{{{size[0], 0, 0}, {0, size[1], 0}, {0, 0, size[2]}}}, random.on_lattice(2)});
    }
    return all;
}

/// Faces so near each other that all are candidates.
Copies ream(Random& random) {
    const double thickness = any_magnitude(random, -8, -1);
    const auto corner = [&](double x, double y) {
        return Point{x, y, 0} + random.in({{}, {1, 1, thickness}});
    };
    Mesh sheets;
    while (sheets.faces.size() < 500) sheets.add({corner(0, 0), corner(5, 0), corner(0, 5)});
    return {sheets, {Pose::identity()}};
}

Copies scans(Random& random) {
    const auto any_pose = [&] { return Pose{any_rotation(random.bits()).rows, random.in_cube(1)}; };
    Mesh mesh = moved(blob(3), {}, 3);
    // Detail on either side of what floats resolve.
    if (random.one_in(2))
        mesh = joined(mesh, moved(blob(3), mesh.vertices[0], any_magnitude(random, -6, -2)));
    return {mesh, {any_pose(), any_pose()}};
}

/// Each bundle passes a corner, an edge or the middle of a face, and ends near it.
Segments bundles_at(Random& random, const Mesh& mesh) {
    const double size = max_norm(mesh.bounds().high - mesh.bounds().low);
    const auto on_a_face = [&] {
        const auto [a, b, c] = mesh.triangle(random.below(mesh.faces.size()));
        return a + random.one_of({0.0, random.between(0, 0.7)}) * (b - a) +
               random.one_of({0.0, 0.0, 0.3}) * (c - a);
    };
    Segments all;
    for (int bundle = 0; bundle < 12; ++bundle) {
        const Point aim = on_a_face();
        const Point away = random.one_in(4) ? random.on_lattice(1) : random.in_cube(1);
        const double distance = random.one_in(3) ? any_magnitude(random, 0, 12) : 1;
        const Point eye = random.one_in(4) ? on_a_face() : aim + distance * size * away;
        const Point step = any_magnitude(random, -10, -2) * size * random.in_cube(1);
        const bool are_parallel = random.one_in(2);
        for (std::size_t i = 0; i < bundle_size; ++i) {
            const Point offset = (static_cast<double>(i) - 3) * step;
            all.origins.push_back(are_parallel ? eye + offset : eye);
            all.ends.push_back(aim + offset);
        }
    }
    return all;
}

/// In order, and then two that stand for none.
std::vector<Entry> hits_along(const Ray& ray, const Mesh& mesh, int culled_facing = 0) {
    std::vector<Entry> hits(2, {inf, -1});
    for (std::size_t id = 0; id < mesh.faces.size(); ++id) {
        const auto hit = hit_triangle(ray, mesh.triangle(id));
        if (hit && hit->facing != culled_facing) hits.emplace_back(hit->t, id);
    }
    std::ranges::sort(hits);
    return hits;
}

TEST(Camera, BundlesAgreeWithBruteForceInAnIndexAndInAScene) {
    for_each_seed(200, [](Random& random) {
        Copies copies = random.one_of({walls, scans, scans, ream})(random);
        Placement place = placements(random)[random.below(7)];
        // So far out, moving a part blurs it more than floats do.
        if (random.one_in(4)) place.pose.shift[0] = place.scale * any_magnitude(random, 9, 12);
        if (place.is_in_floats) copies.mesh = in_floats(copies.mesh);
        copies.mesh = moved(copies.mesh, {}, place.scale);
        for (Pose& pose : copies.poses)
            pose = place.pose.after({pose.rows, place.scale * pose.shift});
        const Mesh mesh = copies.merged();
        const Segments all = bundles_at(random, mesh);
        GtsBBRays rays = gts_bb_segments(Rows(all.origins), Rows(all.ends));
        rays.t_min = random.one_of({0.0, 0.0, 1e-9, 1.0, -inf});
        rays.t_max = random.one_of({1.0, inf, inf});

        Index index(mesh);
        gts_bb::Scene scene;
        scene.add(Index(copies.mesh), PoseArray(copies.poses));
        index.options.cull = random.one_of({GTS_BB_CULL_NONE, GTS_BB_CULL_BACK, GTS_BB_CULL_FRONT});
        const int culled = std::array{0, -1, 1}[index.options.cull];
        const auto in_scene = scene.raycast(rays, index.options);
        const Answers first = index.raycast(rays);
        const Flags any = index.raycast_any(rays);
        const Rows skipped(first.ids);
        index.options.skip = skipped;
        const Answers second = index.raycast(rays);

        for (std::size_t row = 0; row < all.ends.size(); ++row) {
            const Ray ray{all.origins[row], all.origins[row], all.ends[row], rays.t_min,
                          rays.t_max};
            const std::vector<Entry> hits = hits_along(ray, mesh, culled);
            ASSERT_EQ(first.entry(row), hits[0]) << place.name;
            ASSERT_EQ(second.entry(row), hits[1]) << place.name;
            ASSERT_EQ(any[row], hits[0].second >= 0) << place.name;
            const std::int64_t faces_before =
                std::max<std::int64_t>(in_scene.part[row], 0) * std::ssize(copies.mesh.faces);
            ASSERT_EQ(Entry(in_scene.t[row], faces_before + in_scene.id[row]), hits[0])
                << place.name;
        }
        count_cases(4 * all.ends.size());
    });
}

TEST(Camera, ABundleMayEnterMoreNodesThanItsStackHolds) {
    Random random(1);
    Mesh mesh;
    while (mesh.faces.size() < 20'000)
        mesh.add({random.in_cube(1), random.in_cube(1), random.in_cube(1)});
    Points origins;
    while (origins.size() < 10 * bundle_size)
        origins.insert(origins.end(), bundle_size, random.in_cube(0.3));
    const Point up{0, 0, 1};
    const Points directions(origins.size(), up);
    const Answers first = Index(mesh).raycast(gts_bb::rays(origins, directions));
    for (std::size_t i = 0; i < origins.size(); i += bundle_size)
        EXPECT_EQ(first.entry(i), hits_along({origins[i], {}, up, 0, inf}, mesh)[0]);
}

}  // namespace
}  // namespace gts_bbox::test
