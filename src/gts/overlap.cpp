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

/// Of two inner nodes libgts opens the larger, and the second tree's on a tie.
bool is_opened_before(const GNode* node, const GNode* other, bool is_in_first) {
    return is_in_first ? volume_at(node) > volume_at(other) : !(volume_at(other) > volume_at(node));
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
void gts_bb_tree_traverse_overlapping(GNode* tree1, GNode* tree2, GtsBBTreeTraverseFunc func,
                                      gpointer data) {
    g_return_if_fail(tree1 != NULL && tree2 != NULL);
    g_return_if_fail(func != NULL);
    // The children of an opened node, each in its turn against one node of the other tree.
    struct Level {
        const GNode* child;
        const GNode* other;
        bool is_in_first;
    };
    SmallVector<Level, 64> above;
    Level level{tree1, tree2, true};
    for (;;) {
        const auto [child, other, is_in_first] = level;
        __builtin_prefetch(child->children);
if (overlaps_at_once(box_at(child), box_at(other)) || child->data == other->data) {
            if (child->children != nullptr || other->children != nullptr) {
                above.push_back(level);
                const bool opens_child = other->children == nullptr || (child->children != nullptr && is_opened_before(child, other, is_in_first));
                level = opens_child ? Level{child->children, other, is_in_first} : Level{other->children, child, !is_in_first};
                continue;
            }
            const std::array boxes{bbox_at(other), bbox_at(child)};
            func(boxes[is_in_first ? 1 : 0], boxes[is_in_first ? 0 : 1], data);
        }
        for (;; level = above.pop_back()) {
            if (above.empty()) return;
            level.child = level.child->next;
            if (level.child != nullptr) break;
        }
    }
}
