// The index API's report on what a mesh is like, and on what its inside is taken to be.
#include "geometry/intersect.hpp"
#include "index/call.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

namespace {

void state_rule(const Solid& solid, GtsBBReport& report) {
    const WindingField& field = solid.repaired();
    report.is_exact = 0;
    if (field.is_by_parity()) {
        report.rule = GTS_BB_RULE_PARITY;
        report.reason =
            "the mesh is closed but cannot be oriented, so inside is behind an odd number of faces";
    } else if (!field.is_watertight()) {
        report.rule = GTS_BB_RULE_WINDING;
        report.reason = "the mesh has holes, so inside is where its winding number is beyond 1/2";
    } else if (solid.nesting().has_guessed) {
        report.rule = GTS_BB_RULE_NESTING;
        report.reason =
            "a shell lies within another, and as flips leave their orientation unclear, it counts "
            "as a cavity";
    } else {
        report.rule = GTS_BB_RULE_CLOSED;
        report.reason =
            "the mesh is closed, so inside is the union of its shells, less its cavities";
        report.is_exact = 1;
    }
}

}  // namespace

GtsBBStatus gts_bb_index_inspect(const GtsBBIndex* index, const GtsBBOptions* options,
                                 GtsBBReport* report) {
    return guarded(__func__, [&] {
        const Bvh& bvh = required(index, "index").triangles();
        GtsBBReport& out = required(report, "report");
        check_size(report, "report");
        const Call call(options, option::none, 1);
        const Solid& solid = index->solid();
        const Skin& skin = *solid.skin();
        const Orientation& orientation = skin.orientation();
        out.shells = orientation.shells.size();
        out.cavities = solid.nesting().cavities;
        out.boundary_edges = orientation.boundary.size();
        out.cracked_edges = skin.cracked_edges;
        out.non_manifold_edges = orientation.non_manifold_edges;
        out.doubled_faces = orientation.doubled_faces;
        out.flipped_faces = out.degenerate_faces = 0;
        for (Slot slot = 0; slot < bvh.ids.size(); ++slot) {
            spend_in_turn(slot);
            if (bvh.is_padding(slot)) continue;
            out.flipped_faces +=
                solid.repaired().mesh().weight(slot) < 0 && !orientation.has_copies[slot] ? 1 : 0;
            out.degenerate_faces += is_degenerate(bvh.triangle(slot)) ? 1 : 0;
        }
        state_rule(solid, out);
        call.execution().report(1, 1);
    });
}
