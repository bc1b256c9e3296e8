// Frozen trees: the search structures that a promise of no change lets a tree keep. Each is
// built by the first query that needs it.
#pragma once

#include "gts/candidate_search.hpp"
#include "gts/object_search.hpp"
#include "gts/overlap_search.hpp"

namespace gts_bbox {

/// Makes the promise for a tree just built, if the environment makes it for all.
void freeze_if_promised(GNode* tree, std::size_t leaf_count);

void thaw(GNode* tree);

/// Null if the tree is to be walked live.
const OverlapSearch* frozen_overlaps(const GNode* tree);
const CandidateSearch* frozen_candidates(const GNode* tree);

struct KnownSearch {
    const ObjectSearch& search;
    KnownDistance distance;
};

/// Nothing unless the tree is frozen and `distance` can be served by an ObjectSearch. A tree that
/// freezes itself counts this as that many queries.
std::optional<KnownSearch> frozen_objects(const GNode* tree, GtsBBoxDistFunc distance,
                                          std::size_t queries = 1);

}  // namespace gts_bbox
