// Frozen trees: the wide BVHs that a promise of no change lets a tree keep.
#pragma once

#include "gts/box_search.hpp"
#include "gts/object_search.hpp"

namespace gts_bbox {

/// Makes the promise for a tree just built, if the environment makes it for all.
void freeze_if_promised(GNode* tree, std::size_t leaf_count);

void thaw(GNode* tree);

/// Null if the tree is to be walked live.
const BoxSearch* frozen_boxes(const GNode* tree);

struct KnownSearch {
    const ObjectSearch& search;
    KnownDistance distance;
};

/// Nothing unless the tree is frozen and `distance` can be served by an ObjectSearch. A tree that
/// freezes itself counts this as that many queries.
std::optional<KnownSearch> frozen_objects(const GNode* tree, GtsBBoxDistFunc distance,
                                          std::size_t queries = 1);

}  // namespace gts_bbox
