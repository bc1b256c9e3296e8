// The clashes among the parts of a scene, their depths and the ways out of them.
#include <gts-bbox/scene.h>

#include "contact/separation.hpp"
#include "index/index.hpp"
#include "index/list.hpp"
#include "index/outputs.hpp"
#include "index/parts.hpp"
#include "scene/clashes.hpp"

using namespace gts_bbox;

namespace {

GtsBBStatus ask_clashes(const char* name, const GtsBBScene* scene, const GtsBBArray* parts,
                        const GtsBBArray* against, double margin, std::optional<double> depth,
                        const GtsBBOptions* options, GtsBBList** list) {
    return guarded(name, [&] {
        GtsBBList*& result = cleared_output(list, "list");
        const Scene& own = required(scene, "scene").parts();
        std::vector<PartId> chosen =
            parts != nullptr ? read_parts(*parts, 1, own, "parts") : own.ids();
        std::optional<std::vector<PartId>> others;
        if (against != nullptr) others = read_parts(*against, 1, own, "against");
        check_not_negative(margin, "margin");
        if (depth) check_not_negative(*depth, "the depth");
        if (depth && margin != 0)
            fail(GTS_BB_ERROR_ARGUMENT, "give either a margin or deeper_than");
        const Call call(options, option::solid, chosen.size());
        result = make_list(clashes(own, std::move(chosen), std::move(others),
                                   {{margin, call.insides()}, depth}, call.execution()));
    });
}

/// Calls `answer(row, first, second, call)` on the two parts of each row.
template <class Answer>
GtsBBStatus ask_of_pairs(const char* name, const GtsBBScene* scene, const GtsBBArray* pairs,
                         double tolerance, const GtsBBOptions* options, unsigned honoured,
                         Answer answer) {
    return guarded(name, [&] {
        const Scene& own = required(scene, "scene").parts();
        const std::vector<PartId> ids = read_parts(required(pairs, "pairs"), 2, own, "pairs");
        check_not_negative(tolerance, "tolerance");
        const Call call(options, honoured, pairs->count);
        parallel_for(pairs->count, 1, call.execution(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row)
                answer(row, own.part(ids[2 * row]), own.part(ids[2 * row + 1]), call);
        });
    });
}

}  // namespace

GtsBBStatus gts_bb_scene_clashes(const GtsBBScene* scene, const GtsBBArray* parts, double margin,
                                 const GtsBBOptions* options, GtsBBList** list) {
    return ask_clashes(__func__, scene, parts, nullptr, margin, {}, options, list);
}

GtsBBStatus gts_bb_scene_clashes_deeper_than(const GtsBBScene* scene, const GtsBBArray* parts,
                                             double depth, const GtsBBOptions* options,
                                             GtsBBList** list) {
    return ask_clashes(__func__, scene, parts, nullptr, 0, depth, options, list);
}

GtsBBStatus gts_bb_scene_clashes_against(const GtsBBScene* scene, const GtsBBArray* parts,
                                         const GtsBBArray* against, double margin,
                                         double deeper_than, const GtsBBOptions* options,
                                         GtsBBList** list) {
    return ask_clashes(__func__, scene, parts, against, margin,
                       std::isless(deeper_than, 0.0) ? std::nullopt : std::optional(deeper_than),
                       options, list);
}

GtsBBStatus gts_bb_scene_penetration(const GtsBBScene* scene, const GtsBBArray* pairs,
                                     double tolerance, const GtsBBOptions* options, double* lower,
                                     double* upper, double* points) {
    return ask_of_pairs(__func__, scene, pairs, tolerance, options, option::none,
                        [&](std::size_t row, const Part& a, const Part& b, const Call&) {
                            write_depth(lower, upper, points, row, penetration(a, b, tolerance));
                        });
}

GtsBBStatus gts_bb_scene_separation(const GtsBBScene* scene, const GtsBBArray* pairs,
                                    double tolerance, const GtsBBOptions* options, double* shifts) {
    return ask_of_pairs(__func__, scene, pairs, tolerance, options, option::solid,
                        [&](std::size_t row, const Part& a, const Part& b, const Call& call) {
                            write_row(shifts, row, separation(a, b, tolerance, call.insides()));
                        });
}
