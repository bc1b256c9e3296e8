// The inputs that every contender gets, and how a contender enters the race.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "support/mesh.hpp"

namespace gts_bbox::bench {

using test::Mesh;

using Points = std::vector<Point>;

struct RaySet {
    std::string name;
    Points origins;
    Points directions;
};

struct PoseSet {
    std::string name;
    std::vector<Pose> poses;
};

struct CloudSet {
    std::string name;
    Points cloud;  ///< a million points
    Points queries;
};

struct Assembly {
    Assembly() = default;
    /// Parts of diagonal 1, turned and scattered so that about half of them clash.
    Assembly(std::vector<Mesh> sources, std::size_t parts);

    /// The walls, floors and shelves of a house as 2,000 thin slabs, and a camera in one room.
    static Assembly house();

    [[nodiscard]] std::size_t kind_of(std::size_t part) const { return part % meshes.size(); }

    std::vector<Mesh> meshes;
    std::vector<Pose> poses;
    std::vector<RaySet> rays;
};

/// A grid of 64 cells a side, from corner to corner of a box.
struct CoarseGrid {
    static constexpr std::size_t side = 64;
    Box3 box;

    [[nodiscard]] Point spacing() const { return 1.0 / (side - 1) * (box.high - box.low); }
    [[nodiscard]] Points points() const {
        Points all(side * side * side, box.low);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::array cell{i / side / side, i / side % side, i % side};
            for (std::size_t k = 0; k < 3; ++k)
                all[i][k] += static_cast<double>(cell[k]) * spacing()[k];
        }
        return all;
    }
};

struct Scene {
    Scene() = default;
    explicit Scene(Mesh source);
    /// Its parts as one mesh, with its rays and no other workload.
    static Scene of(const Assembly& assembly);

    Mesh mesh;
    Mesh shifted;   ///< by 1/200 of the diagonal
    Mesh crossing;  ///< turned about its centre
    CoarseGrid coarse_grid{};
    double diagonal = 0;
    Points volume;                   ///< uniform in the mesh's box grown by 10% a side
    Points near;                     ///< vertices moved by up to 1% of the diagonal on each axis
    std::vector<RaySet> rays;        ///< random, from a camera, and parallel
    Points touching;                 ///< within 1e-4 of the diagonal from the surface
    std::array<CloudSet, 3> clouds;  ///< in a volume, and on the surface from on it and off it
    std::vector<double> heights;     ///< of 500 planes through the mesh
    std::vector<Box3> boxes;         ///< 200,000, with about one overlap each
    std::array<PoseSet, 3> poses;    ///< of the mesh against itself: far, near and colliding
    double cell_size = 0;            ///< of a grid around the mesh
    Point grid_origin{};
    static constexpr std::size_t grid_side = 128;
    static constexpr int band_cells = 3;
};

/// Adds up the time spent in `time`.
class Stopwatch {
public:
    template <class Work>
    auto time(Work work) {
        const auto start = std::chrono::steady_clock::now();
        auto result = work();
        seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return result;
    }

    double seconds = 0;
};

/// The work times its own essential part, and returns a digest of its answers, such as their sum.
/// Contenders in one workload must agree on that within `tolerance`, relatively.
void enter(const std::string& workload, const std::string& contender, std::size_t items,
           double tolerance, const std::function<double(Stopwatch&)>& work);

/// A value that is made on first use, so that a filtered run sets up only what it needs.
template <class Make>
auto on_demand(Make make) {
    auto value = std::make_shared<decltype(make())>();
    return [=]() -> auto& {
        if (!*value) *value = make();
        return **value;
    };
}

void enter_classic(const Scene& scene);
void enter_index(const Scene& scene);
void enter_cliffs(const Scene& scene);
void enter_rays(const Scene& scene);
void enter_collisions(const Scene& scene);
void enter_grids(const Scene& scene);
void enter_curves(const Scene& scene);
void enter_clashes(const Assembly& assembly);
void enter_rays(const Assembly& assembly);
void enter_fcl(const Scene& scene);
void enter_fcl(const Assembly& assembly);
void enter_nanoflann(const Scene& scene);
void enter_openvdb(const Scene& scene);
void enter_cgal_pairs(const Scene& scene);
void enter_cgal(const Scene& scene);
void enter_cgal_curves(const Scene& scene);
void enter_cgal_union(const Scene& scene);
void enter_embree(const Scene& scene);
void enter_embree(const Assembly& assembly);

}  // namespace gts_bbox::bench
