// Making a scene, editing it and reading it back.
#include <gts-bbox/scene.h>

#include "index/batch.hpp"
#include "index/index.hpp"
#include "index/parts.hpp"
#include "index/poses.hpp"

using namespace gts_bbox;

std::vector<PartId> gts_bbox::read_parts(const GtsBBArray& array, std::size_t width,
                                         const Scene& scene, const char* name) {
    const IdRows rows(array, name, width);
    std::vector<PartId> parts;
    for (std::size_t i = 0; i < array.count * width; ++i) {
        const PartId id = parts.emplace_back(rows.at(i / width, i % width));
        if (scene.has(id)) continue;
        fail(GTS_BB_ERROR_ARGUMENT, "%s[%zu] is part %lld, which %s", name, i / width,
             static_cast<long long>(id),
             id >= 0 && id < scene.next_id() ? "was removed" : "the scene never had");
    }
    return parts;
}

GtsBBStatus gts_bb_scene_new(GtsBBScene** scene) {
    return guarded(__func__, [&] {
        GtsBBScene*& result = cleared_output(scene, "scene");
        result = new GtsBBScene;
    });
}

void gts_bb_scene_free(GtsBBScene* scene) {
    delete scene;
}

size_t gts_bb_scene_count(const GtsBBScene* scene) {
    return scene == nullptr ? 0 : scene->count();
}

size_t gts_bb_scene_bytes(const GtsBBScene* scene) {
    return scene == nullptr ? 0 : scene->bytes();
}

GtsBBStatus gts_bb_scene_add(GtsBBScene* scene, const GtsBBIndex* index, const GtsBBPoses* poses,
                             int64_t* parts) {
    return guarded(__func__, [&] {
        static_assert(Scene::max_parts == GTS_BB_MAX_PARTS);
        const std::size_t before = required(scene, "scene").parts().size();
        const Bvh& bvh = required(index, "index").bvh();
        if (bvh.shape == Shape::box)
            fail(GTS_BB_ERROR_KIND, "index holds boxes, which a pose cannot turn");
        const PoseRows rows(poses, bvh);
        if (rows.count() > Scene::max_parts - before)
            fail(GTS_BB_ERROR_LIMIT, "%zu more parts would pass the limit of %zu", rows.count(),
                 Scene::max_parts);
        std::vector<Pose> placed(rows.count(), Pose::identity());
        for (std::size_t row = 0; row < placed.size(); ++row) rows.read(row, placed[row]);
        scene->edit([&](Scene& own) {
            const PartId first = own.add(index->shared_model(), placed);
            if (parts != nullptr) std::iota(parts, parts + placed.size(), first);
        });
    });
}

GtsBBStatus gts_bb_scene_move(GtsBBScene* scene, const GtsBBArray* parts, const GtsBBPoses* poses) {
    return guarded(__func__, [&] {
        const Scene& now = required(scene, "scene").parts();
        const std::vector<PartId> ids = read_parts(required(parts, "parts"), 1, now, "parts");
        const Bvh nothing;
        const PoseRows rows(&required(poses, "poses"), nothing);
        if (rows.count() != ids.size())
            fail(GTS_BB_ERROR_ARGUMENT, "there are %zu parts, but %zu poses", ids.size(),
                 rows.count());
        std::vector<Pose> placed(ids.size());
        for (std::size_t row = 0; row < ids.size(); ++row)
            rows.read(row, placed[row], now.part(ids[row]).model->bvh());
        scene->edit([&](Scene& own) { own.move(ids, placed); });
    });
}

GtsBBStatus gts_bb_scene_remove(GtsBBScene* scene, const GtsBBArray* parts) {
    return guarded(__func__, [&] {
        const std::vector<PartId> ids =
            read_parts(required(parts, "parts"), 1, required(scene, "scene").parts(), "parts");
        scene->edit([&](Scene& own) { own.remove(ids); });
    });
}

GtsBBStatus gts_bb_scene_ignore(GtsBBScene* scene, const GtsBBArray* pairs) {
    return guarded(__func__, [&] {
        const std::vector<PartId> ids =
            read_parts(required(pairs, "pairs"), 2, required(scene, "scene").parts(), "pairs");
        std::vector<PartPair> ignored;
        for (std::size_t i = 0; i < ids.size(); i += 2) ignored.push_back({ids[i], ids[i + 1]});
        scene->edit([&](Scene& own) { own.ignore(ignored); });
    });
}

GtsBBStatus gts_bb_scene_parts(const GtsBBScene* scene, int64_t* parts) {
    return guarded(__func__, [&] {
        const std::vector<PartId> ids = required(scene, "scene").parts().ids();
        if (parts != nullptr) std::ranges::copy(ids, parts);
    });
}

GtsBBStatus gts_bb_scene_poses(const GtsBBScene* scene, const GtsBBArray* parts, double* matrices) {
    return guarded(__func__, [&] {
        const Scene& own = required(scene, "scene").parts();
        const std::vector<PartId> ids = read_parts(required(parts, "parts"), 1, own, "parts");
        for (std::size_t row = 0; row < ids.size(); ++row)
            write_row(matrices, row, *own.part(ids[row]).posed.pose());
    });
}

GtsBBStatus gts_bb_scene_index(const GtsBBScene* scene, int64_t part, GtsBBIndex** index) {
    return guarded(__func__, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        const Scene& own = required(scene, "scene").parts();
        read_parts({&part, 1, 0, GTS_BB_INT64}, 1, own, "part");
        // Only the last handle of a model can change it.
        result = new GtsBBIndex(std::const_pointer_cast<Model>(own.part(part).model));
    });
}
