// The index API's rays, in batches and one a call.
#include "bench/contenders.hpp"

namespace gts_bbox::bench {
void enter_rays(const Scene& scene) {
    for (const Contender& contender : contenders(scene.mesh)) {
        for (const RaySet& set : scene.rays) {
            const GtsBBRays rays = gts_bb::rays(set.origins, set.directions);
            const std::size_t count = set.origins.size();
            const auto ids = std::make_shared<std::vector<std::int64_t>>(count);
            contender.enter("first_hit_" + set.name, count, 1e-3,
                            [=](auto index, auto options, double* t) {
                                return GTS_BBOX_FUNCTION(contender, raycast)(
                                    index, &rays, options, t, ids->data(), nullptr);
                            });
            contender.enter<std::uint8_t>(
                "any_hit_" + set.name, count, 1e-3, [=](auto index, auto options, auto hit) {
                    return GTS_BBOX_FUNCTION(contender, raycast_any)(index, &rays, options, hit);
                });
            if (contender.name != "index") continue;
            Contender single = contender;
            single.name = "single";
            single.enter("first_hit_" + set.name, count, 1e-3,
                         [=, &set](auto index, auto, double* t) {
                             for (std::size_t i = 0; i < count; ++i) {
                                 const Point& o = set.origins[i];
                                 const Point& d = set.directions[i];
                                 gts_bb_index_raycast_one(index, o[0], o[1], o[2], d[0], d[1], d[2],
                                                          0, test::inf, t + i, &(*ids)[i], nullptr);
                             }
                             return GTS_BB_OK;
                         });
        }
    }
}

}  // namespace gts_bbox::bench
