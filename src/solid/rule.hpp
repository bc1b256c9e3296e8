// What a caller can ask of a solid, and what it tells of itself.
#pragma once

#include <cstdint>

namespace gts_bbox {

enum class Rule : std::uint32_t { automatic, nonzero, parity, filled };

enum class Side : std::uint8_t { outside, inside, surface };

/// What had to be assumed. The report names the last of these that applies.
enum class Assumption : std::uint64_t {
    none,
    fins,
    junctions,
    unclear_nesting,
    overlapping_opposites,
    crowded_cavity,
    one_sided,
    covered_holes,
    holes,
};

struct Findings {
    std::uint64_t shells = 0;
    std::uint64_t cavities = 0;
    std::uint64_t boundary_edges = 0;
    std::uint64_t covered_edges = 0;  ///< among those, the ones that have a lid
    std::uint64_t cracked_edges = 0;
    std::uint64_t non_manifold_edges = 0;
    std::uint64_t flipped_faces = 0;
    std::uint64_t doubled_faces = 0;
    std::uint64_t degenerate_faces = 0;
    std::uint64_t are_shells_outward = 0;  ///< each was turned so, and so no two cancel
    Assumption assumption = Assumption::none;

    void assume(Assumption other) { assumption = other > assumption ? other : assumption; }
};

}  // namespace gts_bbox
