#include "bench/workloads.hpp"
#include "support/index.hpp"

namespace gts_bbox::bench {
namespace {

constexpr std::size_t batch_size = 100'000;

/// A square picture of the whole mesh, in row order.
RaySet view_of(const char* name, const Box3& bounds, bool is_parallel) {
    constexpr int side = 316;
    const auto [right, up, forward] = test::any_rotation(3).rows;
    const Point centre = 0.5 * (bounds.low + bounds.high);
    const double size = norm(bounds.high - bounds.low);
    RaySet rays{name, {}, {}};
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Point aim =
                centre +
                0.7 * size / side * ((column - side / 2.0) * right + (row - side / 2.0) * up);
            rays.origins.push_back((is_parallel ? aim : centre) - 1.5 * size * forward);
            rays.directions.push_back(aim - rays.origins.back());
        }
    }
    return rays;
}

/// A turned copy slides toward the mesh in steps of 1/100 of the diagonal.
std::array<PoseSet, 3> poses_for(const Mesh& mesh, test::Random& random) {
    const test::Index index(mesh);
    const Box3 bounds = mesh.bounds();
    const Point centre = 0.5 * (bounds.low + bounds.high);
    std::array<PoseSet, 3> sets{{{"far", {}}, {"near", {}}, {"colliding", {}}}};
    while (sets[0].poses.size() < 100) {
        const Pose turn = test::any_rotation(random.bits());
        const Point step = norm(bounds.high - bounds.low) / 100 * unit_vector(random.in_cube(1));
        const auto at = [&](int steps) {
            return Pose{turn.rows, centre - turn.turn(centre) + steps * step};
        };
        int steps = 101;
        while (steps > 0 && index.collides(index, test::PoseArray({at(steps - 1)}))[0] == 0)
            --steps;
        sets[0].poses.push_back(at(150));
        sets[1].poses.push_back(at(steps));
        sets[2].poses.push_back(at(steps - 3));
    }
    return sets;
}

}  // namespace

Assembly::Assembly(std::vector<Mesh> sources, std::size_t parts) : meshes(std::move(sources)) {
    for (Mesh& mesh : meshes) {
        const Box3 bounds = mesh.bounds();
        mesh = test::moved(test::moved(mesh, -1.0 * centre_of(bounds)), {},
                           1 / norm(bounds.high - bounds.low));
    }
    const double side = 0.85 * std::cbrt(static_cast<double>(parts));
    const Box3 site{{}, {side, side, side}};
    test::Random random(1);
    while (poses.size() < parts)
        poses.push_back({test::any_rotation(random.bits()).rows, random.in(site)});
    rays = {{"random", {}, {}}, view_of("camera", site, false)};
    for (std::size_t i = 0; i < batch_size; ++i) {
        rays[0].origins.push_back(random.in(site));
        rays[0].directions.push_back(random.in(site)-rays[0].origins.back());
    }
}

Assembly Assembly::house() {
    Assembly all;
    all.meshes = {test::cube()};
    const auto add = [&](const Point& low, const Point& size) {
        all.poses.push_back({{{{size[0], 0, 0}, {0, size[1], 0}, {0, 0, size[2]}}}, low});
    };
    // Ten storeys of ten rooms by ten, whose walls and floors run through the whole house.
    for (int storey = 0; storey < 10; ++storey) {
        add({0, 0, 3.0 * storey - 0.2}, {40, 40, 0.2});
        for (int wall = 0; wall <= 10; ++wall) {
            add({4.0 * wall - 0.05, 0, 3.0 * storey}, {0.1, 40, 3});
            add({0, 4.0 * wall - 0.05, 3.0 * storey}, {40, 0.1, 3});
        }
    }
    test::Random random(1);
    while (all.poses.size() < 2000) {
        Point size = random.in({{0.5, 0.5, 0.5}, {3, 3, 3}});
        size[random.below(3)] = 0.03;
        add(random.in({{}, {37, 37, 27}}), size);
    }
    constexpr int side = 316;
    RaySet& rays =
        all.rays.emplace_back(RaySet{"room", Points(side * side, {20.7, 20.9, 16.6}), {}});
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const double across = 2.0 * column / side - 1;
            rays.directions.push_back(
                {0.8 + 0.6 * across, 0.6 - 0.8 * across, 1 - 2.0 * row / side});
        }
    }
    return all;
}

Scene Scene::of(const Assembly& assembly) {
    Scene scene;
    for (std::size_t part = 0; part < assembly.poses.size(); ++part)
        scene.mesh = test::joined(
            std::move(scene.mesh),
            test::posed(assembly.meshes[assembly.kind_of(part)], assembly.poses[part]));
    scene.rays = assembly.rays;
    return scene;
}

Scene::Scene(Mesh source) : mesh(std::move(source)) {
    const Box3 bounds = mesh.bounds();
    const Point size = bounds.high - bounds.low;
    const Box3 grown{bounds.low - 0.1 * size, bounds.high + 0.1 * size};
    diagonal = norm(size);
    shifted = test::moved(mesh, (diagonal / 200 / std::sqrt(3.0)) * Point{1, 1, 1});
    test::Random random(1);
    Points directions;
    for (std::size_t i = 0; i < batch_size; ++i) {
        volume.push_back(random.in(grown));
        directions.push_back(random.in(grown)-volume.back());
        const Point& vertex = mesh.vertices[random.below(mesh.vertices.size())];
        near.push_back(vertex + random.in_cube(0.01 * diagonal));
    }
    rays = {{"random", volume, directions},
            view_of("camera", bounds, false),
            view_of("parallel", bounds, true)};
    const auto on_surface = [&] {
        const auto [a, b, c] = mesh.triangle(random.below(mesh.faces.size()));
        const double u = sqrt(random.between(0, 1));
        return a + u * ((b - a) + random.between(0, 1) * (c - b));
    };
    clouds = {{{"surface", {}, {}}, {"volume", {}, volume}}};
    for (std::size_t i = 0; i < 10 * batch_size; ++i) {
        clouds[0].cloud.push_back(on_surface());
        clouds[1].cloud.push_back(random.in(grown));
        if (i < batch_size) touching.push_back(on_surface() + random.in_cube(1e-4 * diagonal));
    }
    clouds[0].queries = touching;
    clouds[2] = {"off_surface", clouds[0].cloud, near};
    for (int i = 0; i < 500; ++i) heights.push_back(bounds.low[2] + (i + 0.5) / 500 * size[2]);
    coarse_grid = {bounds};
    const Pose turn = test::any_rotation();
    crossing = test::posed(mesh, {turn.rows, centre_of(bounds) - turn.turn(centre_of(bounds))});
    for (std::size_t i = 0; i < 2 * batch_size; ++i) {
        const Point corner = random.in_cube(0.5);
        boxes.push_back({corner, corner + random.in({{}, {0.02, 0.02, 0.02}})});
    }
    poses = poses_for(mesh, random);
    cell_size = 1.2 * max_norm(size) / grid_side;
    grid_origin =
        0.5 * (bounds.low + bounds.high - grid_side * Point{cell_size, cell_size, cell_size});
}

}  // namespace gts_bbox::bench
