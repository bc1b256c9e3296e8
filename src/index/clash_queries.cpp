// The clashes among the parts of a scene.
#include <gts-bbox/scene.h>

#include "index/index.hpp"
#include "index/list.hpp"
#include "index/parts.hpp"
#include "scene/clashes.hpp"

using namespace gts_bbox;

namespace {

std::vector<PartId> chosen_parts(const Scene& scene, const GtsBBArray* parts) {
    if (parts != nullptr) return read_parts(*parts, 1, scene, "parts");
    std::vector<PartId> all;
    for (const Part& part : scene.slots()) {
        if (part.model != nullptr) all.push_back(part.id);
    }
    return all;
}

}  // namespace

GtsBBStatus gts_bb_scene_clashes(const GtsBBScene* scene, const GtsBBArray* parts, double margin,
                                 const GtsBBOptions* options, GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Scene& own = required(scene, "scene").parts();
        std::vector<PartId> chosen = chosen_parts(own, parts);
        check_not_negative(margin, "margin");
        const Call call(options, option::solid, chosen.size());
        result = make_list(clashes(own, std::move(chosen),
                                   {{margin, call.options().solid != 0}, {}}, call.execution()));
    });
}

GtsBBStatus gts_bb_scene_clashes_deeper_than(const GtsBBScene* scene, const GtsBBArray* parts,
                                             double depth, const GtsBBOptions* options,
                                             GtsBBList** list) {
    return guarded(__func__, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Scene& own = required(scene, "scene").parts();
        std::vector<PartId> chosen = chosen_parts(own, parts);
        check_not_negative(depth, "the depth");
        const Call call(options, option::solid, chosen.size());
        if (const Part* part = own.first_without_triangles())
            fail(GTS_BB_ERROR_KIND, "a depth needs triangles, but part %lld holds %s",
                 static_cast<long long>(part->id), plural(part->model->bvh().shape));
        result = make_list(clashes(own, std::move(chosen), {{}, depth}, call.execution()));
    });
}
