// What the traversals rely on. Each check returns what is wrong, or null. Builds assert them, and
// the reader of saved files runs those of the structure on each piece as it arrives.
#pragma once

#include "bvh/bvh.hpp"

namespace gts_bbox {

/// Each primitive has one slot. This check alone allocates.
const char* fault_in_ids(const Bvh& bvh);

/// Padding repeats the first lane. `corners` stands in for those of the tree.
const char* fault_in_packets(const Bvh& bvh, const CornerLanes* corners, Bvh::Packets packets);

/// So it does among the vertices by slot, from which a refit fills it.
const char* fault_in_slot_vertices(const Bvh& bvh, std::span<const std::uint32_t> slot_vertices);

/// Each child comes before its parent and knows its place, and so has only that one. `nodes` stands
/// in for those of the tree, and ends with the one to check.
const char* fault_in_last_node(const Bvh& bvh, std::span<const Node> nodes);

/// Given sound nodes: all hang from the root, and no deeper than the tree says or stacks allow.
const char* fault_in_shape(const Bvh& bvh);

/// All but the first of those, and that the bounds hold the geometry. It takes O(n log n) time.
const char* first_fault_in(const Bvh& bvh);

}  // namespace gts_bbox
