// The index API's comparisons of one mesh with another.
#include "contact/distance_stats.hpp"
#include "contact/hausdorff.hpp"
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

GtsBBStatus gts_bb_index_distance_stats(const GtsBBIndex* index, const GtsBBIndex* other,
                                        double spacing, const GtsBBOptions* options,
                                        GtsBBDistanceStats* stats) {
    return guarded(__func__, [&] {
        const Bvh& from = required(index, "index").triangles();
        const Bvh& to = required(other, "other").bvh();
        GtsBBDistanceStats& out = required(stats, "stats");
        const Call call(options, option::none, from.size);
        check_positive(spacing, "spacing");
        if (const double samples = sample_count(from, spacing); samples > std::ldexp(1.0, 32)) {
            fail(GTS_BB_ERROR_LIMIT, "a spacing of %g asks for %g samples, more than 2^32", spacing,
                 samples);
        }
        const DistanceStats found =
            to.size == 0 ? DistanceStats{} : distance_stats(from, to, spacing, call.execution());
        const auto if_any = [&](double value) { return found.area > 0 ? value : not_a_number; };
        out = {if_any(found.min),    if_any(found.max), if_any(found.mean), if_any(found.rms),
               if_any(found.stddev), found.area,        found.samples};
    });
}

GtsBBStatus gts_bb_index_hausdorff(const GtsBBIndex* index, const GtsBBIndex* other,
                                   double tolerance, const GtsBBOptions* options,
                                   GtsBBHausdorff* result) {
    return guarded(__func__, [&] {
        const Bvh& from = required(index, "index").triangles();
        const Bvh& to = required(other, "other").bvh();
        GtsBBHausdorff& out = required(result, "result");
        const Call call(options, option::none, from.size);
        check_positive(tolerance, "tolerance");
        if (from.size == 0 || to.size == 0) {
            out = {not_a_number, not_a_number, {not_a_number, not_a_number, not_a_number}, -1, -1};
            return;
        }
        const auto [lower, upper, witness, id, other_id] =
            hausdorff(from, to, tolerance, call.execution());
        out = {lower, upper, {witness[0], witness[1], witness[2]}, id, other_id};
    });
}
