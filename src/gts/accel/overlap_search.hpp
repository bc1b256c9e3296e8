// The leaves of a GNode tree that overlap a box, by the fastest way open to that tree.
#pragma once

#include "gts/accel/frozen.hpp"
#include "gts/compat/box_arithmetic.hpp"

namespace gts_bbox {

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

}  // namespace gts_bbox
