// Which faces of a solid come so near to others that they may be partly buried.
#pragma once

#include "solid/solid.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

/// It goes by the slots of the solid's walls, and only by those that `Solid::counts`.
struct Contacts {
    explicit Contacts(const Solid& solid);

    /// For each face, those that cross it, lie on it or pass within its widest crack. A mere
    /// neighbour is none, unless the two lie flat on each other.
    Groups<Slot> near;
    /// Faces that have none, joined across edges that they have to themselves. All of a set have
    /// the same on their two sides, if the solid is closed.
    DisjointSets untouched;
    /// The least id among the faces that each hangs together with. Empty for a single shell.
    std::vector<Id> part_of;
};

}  // namespace gts_bbox
