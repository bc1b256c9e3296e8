#include "gts/compat/debug_line.hpp"

#include "runtime/settings.hpp"

namespace gts_bbox {
namespace {

bool is_asked_for() {
    const char* list = g_getenv("G_MESSAGES_DEBUG");
    gchar** domains = g_strsplit_set(list == nullptr ? "" : list, " ,", 0);
    const bool is_listed =
        g_strv_contains(domains, "all") || g_strv_contains(domains, G_LOG_DOMAIN);
    g_strfreev(domains);
    return is_listed;
}

/// Has libgts's own builder make a tree. It gets each inner box from gts_bbox_bboxes.
bool own_calls_reach_us(const Libgts& gts) {
    if (gts.tree_new == nullptr) return true;
    GtsBBox box{};
    GSList second{&box, nullptr};
    GSList first{&box, &second};
    has_bounded_boxes = false;
    GNode* tree = gts.tree_new(&first);
    const bool has_reached_us = has_bounded_boxes;
    gts.tree_destroy(tree, FALSE);
    return has_reached_us;
}

}  // namespace

// On standard error, because GLib's debug messages would end up in a mesh on standard output.
void announce_if_asked(const Libgts* gts) {
    if (!is_asked_for()) return;
    const char* takeover = "libgts not found";
    if (gts != nullptr) {
        takeover = own_calls_reach_us(*gts) ? "libgts found, and its own calls reach gts-bbox"
                                            : "libgts found, but its own calls stay inside it";
    }
    g_printerr("gts-bbox %s: instruction set %s, %s\n", gts_bb_version(), instruction_set_name(),
               takeover);
}

}  // namespace gts_bbox
