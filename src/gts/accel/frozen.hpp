// Frozen trees: the search structures that a promise of no change lets a tree keep. Each is
// built by the first query that needs it.
#pragma once

#include "gts/accel/box_bvh.hpp"
#include "gts/accel/object_bvh.hpp"
#include "gts/accel/packed_candidates.hpp"

namespace gts_bbox {

void freeze(GNode* tree);

/// Makes the promise for a tree just built, if the environment makes it for all.
void freeze_if_promised(GNode* tree, std::size_t leaf_count);

/// The node may hold anything, or nothing.
void thaw(GNode* tree);

/// Null if the tree is to be walked live.
const BoxBvh* frozen_overlaps(const GNode* tree);
const PackedCandidates* frozen_candidates(const GNode* tree);

struct KnownSearch {
    const ObjectBvh& search;
    KnownDistance distance;
};

/// Nothing unless the tree is frozen and `distance` can be served by an ObjectBvh. A tree that
/// freezes itself counts this as that many queries.
std::optional<KnownSearch> frozen_objects(const GNode* tree, GtsBBoxDistFunc distance,
                                          std::size_t queries = 1);

}  // namespace gts_bbox
