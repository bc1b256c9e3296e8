// What meets a box, or a primitive of another BVH. Touching counts. Matches are in order of id.
#pragma once

#include <vector>

#include "bvh/match.hpp"

namespace gts_bbox {

/// Whether to compare bounding boxes, or the primitives themselves.
enum class OverlapTest { boxes, exact };

/// Replaces `found` by the primitives that overlap `box`.
void overlapping(const Bvh& bvh, const Box3& box, OverlapTest test, std::vector<Match>& found);

/// Replaces `found` by the primitives that overlap the one in `slot` of `other`. The exact test is
/// for triangles.
void partners(const Bvh& bvh, const Bvh& other, Slot slot, OverlapTest test,
              std::vector<Match>& found);

/// The same within one BVH, for higher ids only. The exact test leaves out mere neighbours.
void later_partners(const Bvh& bvh, Slot slot, OverlapTest test, std::vector<Match>& found);

}  // namespace gts_bbox
