// Overlap queries on GNode trees.
#include "gts/accel/overlap_search.hpp"

using namespace gts_bbox;

namespace {

GSList* list_overlapping(GNode* tree, const Box3& query, const GtsBBox* same) {
    GSList* list = nullptr;
    visit_overlapping(tree, query, same, [&](GtsBBox* leaf) {
        list = g_slist_prepend(list, leaf);
        return true;
    });
    return list;
}

}  // namespace

GSList* gts_bb_tree_overlap(GNode* tree, GtsBBox* bbox) {
    g_return_val_if_fail(tree != NULL, nullptr);
    g_return_val_if_fail(bbox != NULL, nullptr);
    return list_overlapping(tree, box_of(bbox), bbox);
}

GSList* gts_bb_tree_stabbed(GNode* tree, GtsPoint* p) {
    g_return_val_if_fail(tree != NULL, nullptr);
    g_return_val_if_fail(p != NULL, nullptr);
    return list_overlapping(tree, AxisRay{point_of(p)}.box(), nullptr);
}

gboolean gts_bb_tree_is_overlapping(GNode* tree, GtsBBox* bbox) {
    g_return_val_if_fail(tree != NULL, FALSE);
    g_return_val_if_fail(bbox != NULL, FALSE);
    bool is_found = false;
    visit_overlapping(tree, box_of(bbox), bbox, [&](GtsBBox*) {
        is_found = true;
        return false;
    });
    return is_found;
}
