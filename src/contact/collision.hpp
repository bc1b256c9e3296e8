// Whether two trees meet, and how far apart they are.
#pragma once

#include "contact/posed.hpp"

namespace gts_bbox {

/// Whether any two primitives intersect, or are closer than `margin`.
bool collide(const Posed& first, const Posed& second, double margin);

/// A tree and its inside. One that does not hold triangles has a null solid.
struct PosedSolid {
    const Posed& surface;
    const Solid* solid;

    [[nodiscard]] bool holds(const Point& p) const {
        return solid != nullptr && surface.side_of(*solid, p) != Side::outside;
    }
};

/// For trees that do not collide: a vertex of one that is inside the other.
std::optional<Point> held_vertex(const PosedSolid& first, const PosedSolid& second);

struct Clearance {
    double distance = no_limit;  ///< 0 only if the two intersect
    Slot first = no_slot;
    Slot second = no_slot;
};

struct ClearanceSearch {
    double max_distance = no_limit;
    double tolerance = 0;    ///< by which the pair may be farther apart than the nearest
    bool needs_pair = true;  ///< or else, if they collide, any pair will do
};

/// The nearest pair. Ties go to the lowest id in `first`, and then in `second`.
Clearance clearance(const Posed& first, const Posed& second, ClearanceSearch search);

}  // namespace gts_bbox
