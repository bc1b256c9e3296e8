// What a mesh is like as a whole: its report, and its measures.
#include "index/batch.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

struct Verdict {
    GtsBBRule rule;
    const char* reason;
};

Verdict automatic_verdict(Assumption assumption) {
    switch (assumption) {
        case Assumption::none:
            return {GTS_BB_RULE_CLOSED,
                    "the mesh is closed, so inside is the union of its shells, less its cavities"};
        case Assumption::fins:
            return {GTS_BB_RULE_CLOSED,
                    "bent sheets stand on the shells or are double-sided, and are assumed to "
                    "enclose nothing"};
        case Assumption::junctions:
            return {GTS_BB_RULE_CLOSED,
                    "the faces do not balance where three or more meet, so it was assumed which of "
                    "the spaces between them are solid"};
        case Assumption::unclear_nesting:
            return {GTS_BB_RULE_NESTING,
                    "a shell lies within another, and one has flipped or double-sided faces, so it "
                    "is assumed to face as most of them do, or else to be a cavity"};
        case Assumption::overlapping_opposites:
            return {GTS_BB_RULE_NESTING,
                    "an inward and an outward shell cross, so one is assumed to be a cavity if the "
                    "others cover it, and else to be solid"};
        case Assumption::crowded_cavity:
            return {GTS_BB_RULE_NESTING,
                    "a cavity reaches into more than one shell, and is assumed to empty them all"};
        case Assumption::one_sided:
            return {GTS_BB_RULE_PARITY,
                    "the mesh is closed but cannot be oriented, so inside is behind an odd number "
                    "of faces"};
        case Assumption::covered_holes:
            return {GTS_BB_RULE_WINDING,
                    "the mesh has holes, and other parts cover them, so those are assumed to close "
                    "them"};
        case Assumption::holes:
            break;
    }
    return {GTS_BB_RULE_WINDING,
            "the mesh has holes, so inside is where its winding number is beyond 1/2"};
}

Verdict verdict_on(Rule rule, Assumption assumption) {
    const bool is_exact = assumption == Assumption::none;
    if (rule == Rule::nonzero) {
        return {GTS_BB_RULE_NONZERO, is_exact
                                         ? "inside is where the faces as given wind around a point"
                                         : "the faces as given leave edges open, so inside is "
                                           "where their winding number is beyond 1/2"};
    }
    if (rule == Rule::parity) {
        return {GTS_BB_RULE_PARITY, is_exact ? "inside is behind an odd number of faces"
                                             : "the mesh has holes, so inside is where its winding "
                                               "number is nearest to an odd one"};
    }
    const Verdict verdict = automatic_verdict(assumption);
    if (rule == Rule::automatic) return verdict;
    return {GTS_BB_RULE_FILLED,
            is_exact ? "inside is all that any shell encloses" : verdict.reason};
}

}  // namespace

GtsBBStatus gts_bb_index_inspect(const GtsBBIndex* index, const GtsBBOptions* options,
                                 GtsBBReport* report) {
    return guarded(__func__, [&] {
        const Model& model = required(index, "index").mesh();
        GtsBBReport& out = required(report, "report");
        check_size(out.size, sizeof out, "report");
        const Call call(options, option::none, 1);
        const Findings& found = model.solid().data().findings;
        const auto [rule, reason] = verdict_on(model.recipe().rule, found.assumption);
        out = {out.size,
               rule,
               found.shells,
               found.cavities,
               found.boundary_edges,
               found.cracked_edges,
               found.non_manifold_edges,
               found.flipped_faces,
               found.doubled_faces,
               found.degenerate_faces,
               reason,
               found.assumption == Assumption::none ? 1 : 0};
        call.execution().report(1, 1);
    });
}

GtsBBStatus gts_bb_index_measure(const GtsBBIndex* index, const GtsBBOptions* options,
                                 double* volume, double* area, double* centroid) {
    return guarded(__func__, [&] {
        const Model& model = required(index, "index").mesh();
        const Call call(options, option::none, 1);
        const Measures& measures = model.measures();
        write_row(volume, 0, measures.volume);
        write_row(area, 0, measures.area);
        write_row(centroid, 0, measures.centroid);
        call.execution().report(1, 1);
    });
}
