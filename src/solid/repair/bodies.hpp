// Step 4, from shells to bodies, which each have an inside. A closed shell is a body as it is. Open
// shells whose rims lie along each other are one body, whose winding number bridges the gaps.
#pragma once

#include "solid/field/layer.hpp"
#include "solid/repair/shells.hpp"

namespace gts_bbox {

struct Body {
    Chain chain;  ///< outward
    Layer layer;
    int given =
        0;  ///< 1 if it is given outward, -1 if inward, and 0 if it has no volume to tell by
    double volume = 0;
    Shell::Vote vote = Shell::Vote::unanimous;
    bool is_dropped = false;  ///< as the back of another
};

struct Bodies {
    std::vector<Body> all;
    std::vector<Chain> fins;  ///< they enclose nothing
    Rims rims;
};

Bodies bodies_of(const Patches& patches, Rule rule, Findings& findings);

}  // namespace gts_bbox
