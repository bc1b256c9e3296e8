#pragma once

#include "gts/compat/candidate_walk.hpp"

namespace gts_bbox {

/// gts_bb_tree_point_distance, by the fastest way open to this tree and callback. Unless
/// `needs_box`, the box may be null.
Winner point_distance(GNode* tree, GtsPoint* p, GtsBBoxDistFunc distance, bool needs_box);

}  // namespace gts_bbox
