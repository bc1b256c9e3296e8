// Overlap queries on GNode trees.
#include "gts/box_math.hpp"
#include "gts/frozen.hpp"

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
    const BoxSearch* search = query.is_ordered() ? frozen_boxes(tree) : nullptr;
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

double volume_at(const GNode* node) {
    const Box3 box = box_at(node);
    const Point size = box.high - box.low;
    return size[0] * size[1] * size[2];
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
    return list_overlapping(tree, ray_along_x(point_of(p)), nullptr);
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

// A pair is tested only when its turn comes, because the callback may have changed its boxes.
void gts_bb_tree_traverse_overlapping(GNode* tree1, GNode* tree2, GtsBBTreeTraverseFunc func,
                                      gpointer data) {
    g_return_if_fail(tree1 != NULL && tree2 != NULL);
    g_return_if_fail(func != NULL);
    struct Pair {
        const GNode* first;
        const GNode* second;
        const GNode* first_next;
        const GNode* second_next;
    };
    SmallVector<Pair, 64> pending;
    Pair pair{tree1, tree2, nullptr, nullptr};
    for (;;) {
        const GNode* a = pair.first;
        const GNode* b = pair.second;
        if (pair.first_next != nullptr)
            pending.push_back({pair.first_next, b, pair.first_next->next, nullptr});
        if (pair.second_next != nullptr)
            pending.push_back({a, pair.second_next, nullptr, pair.second_next->next});
        if (overlaps_at_once(box_at(a), box_at(b)) || a->data == b->data) {
            if (a->children == nullptr && b->children == nullptr) {
                func(bbox_at(a), bbox_at(b), data);
            } else {
                if (b->children == nullptr ||
                    (a->children != nullptr && volume_at(a) > volume_at(b))) {
                    pair = {a->children, b, a->children->next, nullptr};
                } else {
                    pair = {a, b->children, nullptr, b->children->next};
                }
                continue;
            }
        }
        if (pending.empty()) return;
        pair = pending.pop_back();
    }
}
