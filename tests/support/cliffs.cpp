#include "support/cliffs.hpp"

#include <algorithm>

namespace gts_bbox::test {
namespace {

Points posed(const Points& points, const Pose& pose) {
    return posed(Mesh{points, {}}, pose).vertices;
}

Queries closest(const Shared& index, const Points& points) {
    return [=] { std::ignore = index->closest(points); };
}

/// A mesh, points to ask at, and for each another to aim at.
struct Subject {
    Mesh mesh;
    Points points;
    Points aims;

    Subject(Mesh whole, const Box3& region, std::size_t rows)
        : mesh(std::move(whole)),
          points(points_in(region, rows)),
          aims(points_in(region, rows, 2)) {}

    void add(const Subject& other, const Pose& pose) {
        mesh = joined(mesh, posed(other.mesh, pose));
        std::ranges::copy(posed(other.points, pose), std::back_inserter(points));
        std::ranges::copy(posed(other.aims, pose), std::back_inserter(aims));
    }
};

constexpr Pose unmoved = Pose::identity();

void add_three_queries(std::vector<Cliff>& all, const std::string& name, double limit,
                       const std::function<Subject(bool)>& make) {
    const auto add = [&](const char* query, auto ask) {
        all.push_back({query + name, limit, [=](bool is_awkward) -> Queries {
                           const Subject scene = make(is_awkward);
                           const Shared index = shared(Index(scene.mesh));
                           std::ignore = index->contains({scene.points[0]});
                           return [=] { ask(*index, scene); };
                       }});
    };
    add("closest: ", [](const Index& index, const Subject& s) { return index.closest(s.points); });
    add("rays: ", [](const Index& index, const Subject& s) {
        GtsBBRays rays = gts_bb_segments(Rows(s.points), Rows(s.aims));
        rays.t_max = inf;
        return index.raycast(rays);
    });
    add("inside: ", [](const Index& index, const Subject& s) { return index.contains(s.points); });
}

void add_scales(std::vector<Cliff>& all, const Mesh& scan, std::size_t rows) {
    all.push_back(
        {"closest: a cloud at map coordinates, with a stray at 0", 3, [=](bool is_awkward) {
             const Box3 site{{5e5, 5e6, 100}, {5e5 + 10, 5e6 + 10, 102}};
             Points cloud = points_in(site, scan.faces.size(), 3);
             if (is_awkward) cloud[0] = {};
             return closest(shared(Index::of_points(cloud)), points_in(site, rows));
         }});
    add_three_queries(all, "a scan and a cube at 1e6", 3, [=](bool is_awkward) {
        return Subject(is_awkward ? joined(scan, moved(cube(), {1e6, 1e6, 1e6})) : scan,
                       scan.bounds(), rows);
    });
    add_three_queries(all, "a scan in cubes of 1e4, 1e8 and 1e12", 3, [=](bool is_awkward) {
        Mesh mesh = scan;
        for (const double size : {1e4, 1e8, 1e12}) {
            if (is_awkward)
                mesh = joined(mesh, moved(cube(), -0.5 * Point{size, size, size}, size));
        }
        return Subject(mesh, scan.bounds(), rows);
    });
    add_three_queries(all, "64 parts 1e6 apart", 3, [=](bool is_awkward) {
        Subject scene({}, {}, 0);
        for (const Point& place : points_in({{}, {20, 20, 20}}, 64)) {
            scene.add({blob(3), blob(3).bounds(), rows / 64},
                      {unmoved.rows, (is_awkward ? 1e6 : 2) * place});
        }
        return scene;
    });
    for (const double distance : {1e6, 1e10}) {
        all.push_back(
            {distance == 1e6 ? "closest: from 1e6 away, not 10" : "closest: from 1e10 away, not 10",
             5, [=](bool is_awkward) {
                 Points points = points_in({{-1, -1, -1}, {1, 1, 1}}, rows);
                 for (Point& p : points) p = (is_awkward ? distance : 10) / norm(p) * p;
                 return closest(shared(Index(scan)), points);
             }});
    }
    all.push_back({"closest: the first query at 1e9", 1.25, [=](bool is_awkward) {
                       Points points = points_in(scan.bounds(), 2 * rows);
                       if (is_awkward) points[0] = {1e9, 1e9, 1e9};
                       return closest(shared(Index(scan)), points);
                   }});
    all.push_back({"closest: queries at two sites 1e6 apart, not 3", 3, [=](bool is_awkward) {
                       const Subject site(scan, scan.bounds(), rows);
                       Subject both = site;
                       both.add(site, {unmoved.rows, {is_awkward ? 1e6 : 3, 0, 0}});
                       return closest(shared(Index(both.mesh)), both.points);
                   }});
}

void add_ties(std::vector<Cliff>& all, const Mesh& scan, std::size_t rows) {
    all.push_back(
        {"8 nearest: a quarter of the cloud is one point", 3, [=](bool is_awkward) -> Queries {
             Points cloud = points_in(scan.bounds(), rows);
             for (std::size_t i = 0; is_awkward && i < rows; i += 4) cloud[i] = {};
             return [=, index = shared(Index::of_points(cloud))] {
                 std::ignore = index->nearest(cloud, 8);
             };
         }});
    add_three_queries(all, "a quarter of the faces are one triangle", 3, [=](bool is_awkward) {
        Mesh mesh = scan;
        if (is_awkward)
            mesh.faces.resize(mesh.faces.size() / 6 * 2 + mesh.faces.size(), mesh.faces[0]);
        const Point corner = mesh.triangle(0)[0];
        return Subject(mesh, {corner - Point{0.02, 0.02, 0.02}, corner + Point{0.02, 0.02, 0.02}},
                       rows);
    });
    all.push_back({"rays: down through a grid's vertices", 10,
                   [=](bool is_awkward) -> Queries {
                       const Mesh grid = moved(sheet(200), {}, 0.1);
                       const Points origins =
                           moved(grid, is_awkward ? Point{0, 0, 1} : Point{0.03, 0.01, 1}).vertices;
                       const Points down(origins.size(), {0, 0, -1});
                       return [=, index = shared(Index(grid))] {
                           std::ignore = index->raycast(gts_bb_rays(Rows(origins), Rows(down)));
                       };
                   },
                   false});
}

void add_slivers(std::vector<Cliff>& all, std::size_t rows) {
    const Box3 around_pipe{{-2, -2, -1}, {2, 2, 51}};
    add_three_queries(all, "a turned pipe of 2,000 sides", 5, [=](bool is_awkward) {
        Subject scene({}, {}, 0);
        scene.add({pipe(2000, 50), around_pipe, rows / 4}, is_awkward ? any_rotation() : unmoved);
        return scene;
    });
    add_three_queries(all, "30 pipes, each turned its own way", 5, [=](bool is_awkward) {
        Subject scene({}, {}, 0);
        for (const Point& place : points_in({{}, {60, 60, 60}}, 30)) {
            scene.add({pipe(300, 50), around_pipe, rows / 120},
                      {is_awkward ? any_rotation(scene.points.size()).rows : unmoved.rows, place});
        }
        return scene;
    });
    all.push_back(
        {"exact self pairs: a turned tube of 3,000 sides", 5, [](bool is_awkward) -> Queries {
             Mesh tube = pipe(3000, 50);
             tube.faces.resize(6000);
             return [index = shared(Index(is_awkward ? turned(tube) : tube))] {
                 std::ignore = index->self_pairs(GTS_BB_TEST_EXACT);
             };
         }});
    all.push_back(
        {"Hausdorff: two fans of a 400-gon, not a 100-gon", 20, [](bool is_awkward) -> Queries {
             const auto fan = [sides = is_awkward ? 400U : 100U](std::uint32_t third) {
                 Mesh mesh{pipe(sides, 1).vertices, {}};
                 const auto rim = [&](std::uint32_t i) {
                     return 2 + 2 * ((i + third * sides / 3) % sides);
                 };
                 for (std::uint32_t i = 1; i + 1 < sides; ++i)
                     mesh.faces.push_back({rim(0), rim(i), rim(i + 1)});
                 return shared(Index(mesh));
             };
             return [a = fan(0), b = fan(1)] { std::ignore = a->hausdorff(*b, 3e-4); };
         }});
}

void add_clearances(std::vector<Cliff>& all, const Mesh& scan) {
    const auto add = [&](const char* name, double limit, const Mesh& plain, const Mesh& awkward,
                         const Pose& turn, double distance) {
        all.push_back({name, limit, [=](bool is_awkward) -> Queries {
                           std::vector<Pose> poses;
                           for (const Point& p : points_in({{-1, -1, -1}, {1, 1, 1}}, 50)) {
                               const Point shift = (is_awkward ? distance : 1.5) * unit_vector(p);
                               poses.push_back({any_rotation(poses.size()).rows,
                                                is_awkward ? turn.move(shift) : shift});
                           }
                           return warmed([=, a = shared(Index(is_awkward ? awkward : plain)),
                                          b = shared(Index(scan))] {
                               std::ignore = a->clearance(*b, PoseArray(poses), inf, a->options);
                           });
                       }});
    };
    add("clearance: a scan and a cube at 1e6", 3, scan,
        joined(scan, moved(cube(), {1e6, 1e6, 1e6})), unmoved, 1.5);
    add("clearance: from 1e6 away", 5, scan, scan, unmoved, 1e6);
    const Mesh rod = moved(pipe(2000, 50), {0, 0, -12.5}, 0.5);
    add("clearance: a turned pipe of 2,000 sides", 5, rod, turned(rod), any_rotation(), 1.5);
}

Queries self_pairs_after_drifting(std::size_t count, bool is_refitted) {
    const double side = 2 * std::cbrt(static_cast<double>(count));
    const Points velocities = points_in({{-1, -1, -1}, {1, 1, 1}}, count, 2);
    std::vector<Box3> boxes;
    for (const Point& p : points_in({{}, {side, side, side}}, count))
        boxes.push_back({p, p + Point{1, 1, 1}});
    const Shared index = shared(Index::of_boxes(boxes));
    for (int step = 0; step < 100; ++step) {
        for (std::size_t i = 0; i < count; ++i)
            boxes[i] = {boxes[i].low + velocities[i], boxes[i].high + velocities[i]};
        check(gts_bb_index_refit(*index, Rows(boxes), nullptr));
    }
    return [asked = is_refitted ? index : shared(Index::of_boxes(boxes))] {
        GtsBBList* list = nullptr;
        check(gts_bb_index_self_pairs(*asked, GTS_BB_TEST_BOXES, &asked->options, &list));
        gts_bb_list_free(list);
    };
}

}  // namespace

std::vector<Cliff> cliffs(const Mesh& any_scan, std::size_t rows) {
    const Box3 bounds = any_scan.bounds();
    const Mesh scan = moved(moved(any_scan, -0.5 * (bounds.low + bounds.high)), {},
                            1 / norm(bounds.high - bounds.low));
    std::vector<Cliff> all;
    add_scales(all, scan, rows);
    add_ties(all, scan, rows);
    add_slivers(all, rows);
    add_solid_cliffs(all, scan, rows);
    add_slender_cliffs(all);
    add_contact_cliffs(all);
    add_clearances(all, scan);
    all.push_back({"self pairs: boxes after 100 refits, not a new index", 3, [=](bool is_awkward) {
                       return self_pairs_after_drifting(rows * 3 / 10, is_awkward);
                   }});
    return all;
}

}  // namespace gts_bbox::test
