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
    const OverlapSearch* search = query.is_ordered() ? frozen_overlaps(tree) : nullptr;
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

bool meet(const GNode* a, const GNode* b) {
    return overlaps_at_once(box_at(a), box_at(b)) || a->data == b->data;
}

/// A node of each tree. One of them is the child of an opened node, and its siblings follow.
struct Pair {
    const GNode* first;
    const GNode* second;
    bool opened_first;
};

/// Moves `child` on through its siblings until one meets `other`.
bool seek_meeting(const GNode*& child, const GNode* other) {
    while (child != nullptr && !meet(child, other)) child = child->next;
    return child != nullptr;
}

/// The same from the first child of `node`.
bool open(const GNode*& node, const GNode* other) {
    node = node->children;
    __builtin_prefetch(node->children);
    if (const GNode* sibling = node->next) {
        __builtin_prefetch(&bbox_at(sibling)->x1);
        __builtin_prefetch(&bbox_at(sibling)->z2);
        __builtin_prefetch(sibling->children);
    }
    return meet(node, other) || seek_meeting(node = node->next, other);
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

// A pair is tested only when its turn comes, because the callback may have changed its boxes.
[[gnu::flatten]] void gts_bb_tree_traverse_overlapping(GNode* tree1, GNode* tree2, GtsBBTreeTraverseFunc func,
                                      gpointer data) {
    g_return_if_fail(tree1 != NULL && tree2 != NULL);
    g_return_if_fail(func != NULL);
    if (!meet(tree1, tree2)) return;
    SmallVector<Pair, 64> above;
    const GNode* a = tree1;
    const GNode* b = tree2;
    for (;;) {
        if (b->children != nullptr && (a->children == nullptr || !(volume_at(a) > volume_at(b)))) {
            if (open(b, a)) {
                above.push_back_if(b->next != nullptr, {a, b, false});
                continue;
            }
        } else if (a->children == nullptr) {
            func(bbox_at(a), bbox_at(b), data);
        } else if (open(a, b)) {
            above.push_back_if(a->next != nullptr, {a, b, true});
            continue;
        }
        for (;;) {
            if (above.empty()) return;
            const Pair pair = above.pop_back();
            a = pair.first;
            b = pair.second;
            if (pair.opened_first ? seek_meeting(a = a->next, b) : seek_meeting(b = b->next, a)) {
                above.push_back_if((pair.opened_first ? a : b)->next != nullptr, {a, b, pair.opened_first});
                break;
            }
        }
    }
}
