// FCL with OBBRSS bounds in doubles.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include <deque>

#include "bench/workloads.hpp"

namespace gts_bbox::bench {
namespace {

using Model = fcl::BVHModel<fcl::OBBRSSd>;

std::unique_ptr<Model> build(const Mesh& mesh) {
    std::vector<fcl::Vector3d> vertices;
    std::vector<fcl::Triangle> faces;
    for (const Point& p : mesh.vertices) vertices.emplace_back(p[0], p[1], p[2]);
    for (const auto& [a, b, c] : mesh.faces) faces.emplace_back(a, b, c);
    auto model = std::make_unique<Model>();
    model->beginModel();
    model->addSubModel(vertices, faces);
    model->endModel();
    return model;
}

fcl::Transform3d transform_of(const Pose& pose) {
    fcl::Transform3d transform = fcl::Transform3d::Identity();
    for (int i = 0; i < 3; ++i)
        transform.matrix().row(i) << pose.rows[i][0], pose.rows[i][1], pose.rows[i][2],
            pose.shift[i];
    return transform;
}

double collides(const Model& model, const fcl::Transform3d& pose) {
    fcl::CollisionResultd result;
    return fcl::collide(&model, fcl::Transform3d::Identity(), &model, pose,
                        fcl::CollisionRequestd(), result) > 0
               ? 1
               : 0;
}

double clearance(const Model& model, const fcl::Transform3d& pose) {
    fcl::DistanceResultd result;
    return fcl::distance(&model, fcl::Transform3d::Identity(), &model, pose,
                         fcl::DistanceRequestd(true), result);
}

struct Managed {
    explicit Managed(const Assembly& assembly) {
        std::vector<std::shared_ptr<Model>> models(assembly.meshes.size());
        std::transform(assembly.meshes.begin(), assembly.meshes.end(), models.begin(), build);
        std::vector<fcl::CollisionObjectd*> all;
        for (const Pose& pose : assembly.poses)
            all.push_back(
                &parts.emplace_back(models[assembly.kind_of(all.size())], transform_of(pose)));
        manager.registerObjects(all);
        manager.setup();
    }

    [[nodiscard]] double count_clashes() const {
        double count = 0;
        manager.collide(&count,
                        [](fcl::CollisionObjectd* a, fcl::CollisionObjectd* b, void* total) {
                            fcl::CollisionResultd result;
                            *static_cast<double*>(total) +=
                                fcl::collide(a, b, fcl::CollisionRequestd(), result) > 0 ? 1 : 0;
                            return false;
                        });
        return count;
    }

    std::deque<fcl::CollisionObjectd> parts;
    fcl::DynamicAABBTreeCollisionManagerd manager;
};

}  // namespace

void enter_fcl(const Assembly& assembly) {
    const auto managed = on_demand([&] { return std::make_unique<Managed>(assembly); });
    enter("clashes", "fcl", 1, 0, [=](Stopwatch& watch) {
        const Managed& built = managed();
        return watch.time([&] { return built.count_clashes(); });
    });
}

void enter_fcl(const Scene& scene) {
    const auto model = on_demand([&] { return build(scene.mesh); });
    for (const PoseSet& set : scene.poses) {
        for (const auto query : {collides, clearance}) {
            enter((query == collides ? "collides_" : "clearance_") + set.name, "fcl",
                  set.poses.size(), 1e-9, [=, &set](Stopwatch& watch) {
                      const Model& built = model();
                      std::vector<fcl::Transform3d> poses(set.poses.size());
                      std::transform(set.poses.begin(), set.poses.end(), poses.begin(),
                                     transform_of);
                      return watch.time([&] {
                          double sum = 0;
                          for (const fcl::Transform3d& pose : poses) sum += query(built, pose);
                          return sum;
                      });
                  });
        }
    }
}

}  // namespace gts_bbox::bench
