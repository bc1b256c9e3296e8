// Patches: the largest sets of faces that hang together by edges of just two faces.
#pragma once

#include "topology/edges.hpp"

namespace gts_bbox {

/// What becomes of a face when its copies, reversed or not, are folded into the first.
struct Folded {
    std::uint32_t copies;  ///< 0 for a face that is left out
    int vote;              ///< 1 if most copies turn as it does, -1 if most do not, and otherwise 0
};

std::vector<Folded> fold_copies(std::span<const Face> faces, const EdgeTable& edges);

struct Patches {
    Patches(std::span<const Face> faces, const EdgeTable& edges, std::span<const Folded> folded);

    struct Patch {
        std::size_t faces = 0;
        std::int64_t votes = 0;  ///< for its orientation, less those against
        std::uint32_t fewest_copies = UINT32_MAX;
    };

    /// A patch that ends at a junction, which is an edge of three or more faces.
    struct Meeting {
        std::uint32_t junction;
        std::uint32_t patch;
        int direction;  ///< the sum over the patch's faces there; never 0
    };

    static constexpr std::uint32_t none = UINT32_MAX;

    std::vector<Patch> patches;
    std::vector<std::uint32_t> patch_of;  ///< by face
    std::vector<std::int8_t> sign_of;     ///< by face: what makes it agree with its patch; or 0
    std::vector<Meeting> meetings;        ///< by junction
    std::uint32_t junction_count = 0;
};

}  // namespace gts_bbox
