// Step 3, from patches to shells. Patches without boundary are only ever sorted into shells, which
// keeps their sum. Only those that leave edges open are turned or dropped.
#pragma once

#include "solid/repair/patches.hpp"

namespace gts_bbox {

struct Shell {
    Chain chain;  ///< as most of it is given
    /// How far its faces agree on which way it faces.
    enum class Vote { unclear, clear, unanimous } vote;
    bool is_fin = false;  ///< a sheet with a free edge, or a wall, on a surface that needs neither
    bool touches_itself = false;  ///< along an edge, beyond which it may be inside out
};

std::vector<Shell> shells_of(const Patches& patches, Findings& findings);

/// With all pores filled that the shell's own faces enclose.
Chain without_pores(const Patches& patches, const Chain& chain);

}  // namespace gts_bbox
