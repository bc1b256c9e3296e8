// OpenVDB's narrow band, on one thread. Both sides start from the arrays of the mesh.
#include <openvdb/tools/MeshToVolume.h>
#include <tbb/global_control.h>

#include "bench/workloads.hpp"

namespace gts_bbox::bench {
void enter_openvdb(const Scene& scene) {
    enter("level_set", "openvdb", Scene::grid_side * Scene::grid_side * Scene::grid_side, 1e-2,
          [&](Stopwatch& watch) {
              const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
              std::vector<openvdb::Vec3s> points;
              std::vector<openvdb::Vec3I> faces;
              for (const Point& vertex : scene.mesh.vertices)
                  points.emplace_back(vec_cast<float>(vertex - scene.grid_origin).data());
              for (const test::Face& face : scene.mesh.faces)
                  faces.emplace_back(face[0], face[1], face[2]);
              const auto transform =
                  openvdb::math::Transform::createLinearTransform(scene.cell_size);
              const auto grid = watch.time([&] {
                  return openvdb::tools::meshToLevelSet<openvdb::FloatGrid>(
                      *transform, points, faces, Scene::band_cells);
              });
              double sum = 0;
              for (auto cell = grid->cbeginValueOn(); cell; ++cell) sum += std::abs(*cell);
              return sum;
          });
}

}  // namespace gts_bbox::bench
