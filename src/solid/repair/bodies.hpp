// Step 4, from shells to bodies, which each have an inside. A closed shell is a body as it is. Open
// shells whose rims lie along each other are one body, whose winding number bridges the gaps.
#pragma once

#include "solid/field/layer.hpp"
#include "solid/repair/shells.hpp"

namespace gts_bbox {

struct Body {
    Chain chain;  ///< outward
    Layer layer;
    int given = 0;  ///< 1 if it is given outward, -1 if inward, and 0 if it has no volume
    double volume = 0;
    Shell::Vote vote = Shell::Vote::unanimous;
    bool is_dropped = false;  ///< as the back of another
    bool touches_itself = false;
    bool has_volume = false;  ///< it is closed, and not known to be flat

    /// Whether it needs a layer of its own, because its winding number could cancel another's.
    [[nodiscard]] bool is_apart() const { return layer.is_by_parity != 0 || touches_itself; }
};

struct Bodies {
    std::vector<Body> all;
    std::vector<Chain> fins;  ///< they enclose nothing
    Rims rims;
};

Bodies bodies_of(const Patches& patches, Rule rule, Findings& findings);

}  // namespace gts_bbox
