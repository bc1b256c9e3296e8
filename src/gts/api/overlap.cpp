// Overlap queries on GNode trees.
#include "gts/accel/frozen.hpp"
#include "gts/compat/box_arithmetic.hpp"

using namespace gts_bbox;

namespace {

/// Calls `visit(leaf)` on the leaves that overlap `query`, from right to left, while it returns
/// true. The box `same`, if it is in the tree, overlaps whatever its coordinates.
template <class Visit>
void walk_overlapping(const GNode* tree, const Box3& query, const GtsBBox* same, Visit visit) {
    SmallVector<const GNode*, 64> pending;
    const auto consider = [&](const GNode* node) {
        __builtin_prefetch(node->children);
        pending.push_back_if(overlaps_at_once(box_at(node), query) || node->data == same, node);
    };
    consider(tree);
    while (!pending.empty()) {
        const GNode* node = pending.pop_back();
        if (node->children == nullptr && !visit(bbox_at(node))) return;
        for (const GNode* child = node->children; child != nullptr; child = child->next) {
            consider(child);
        }
    }
}

template <class Visit>
void visit_overlapping(GNode* tree, const Box3& query, const GtsBBox* same, Visit visit) {
    const BoxBvh* search = query.is_ordered() ? frozen_overlaps(tree) : nullptr;
    if (search != nullptr) {
        search->visit_overlapping(query, visit);
    } else {
        walk_overlapping(tree, query, same, visit);
    }
}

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
