// Patches that do not cross divide space into cells, whichever way they face. The boundary of any
// set of cells is closed, so choosing cells always gives a closed surface.
#pragma once

#include <optional>

#include "solid/repair/patches.hpp"

namespace gts_bbox {

/// A patch among others, with its copies counted in the unit that they all share.
struct Wall {
    PatchId patch;
    int copies;
    int net;
};

class Arrangement {
public:
    /// Nothing unless each wall has two different cells beside it. `walls` are connected, and in
    /// order of patch.
    static std::optional<Arrangement> between(const Patches& patches, std::span<const Wall> walls);

    /// The outward boundary of all cells but the exterior.
    [[nodiscard]] Chain all_enclosed() const;

    struct Reading {
        Chain chain;      ///< turned as most of the outer walls are given
        bool is_certain;  ///< no cell could as well have been empty
    };
    /// The boundary of the cells that are solid. `sides` is 2 if every face has a back of its own,
    /// and otherwise 1. Nothing if a wall between two blocks is laid bare, which means a hole.
    [[nodiscard]] std::optional<Reading> solid(int sides) const;

private:
    Arrangement(const Patches& patches, std::span<const Wall> walls)
        : patches_(patches), walls_(walls) {}

    /// The fewest faces between each cell and the exterior.
    [[nodiscard]] std::vector<int> depths() const;
    [[nodiscard]] Chain boundary_of(const std::vector<bool>& is_chosen, int turn) const;

    const Patches& patches_;
    std::span<const Wall> walls_;
    struct Beside {
        std::uint32_t behind;
        std::uint32_t in_front;
    };
    std::vector<Beside> beside_;  ///< by wall
    std::uint32_t count_ = 0;
    std::uint32_t exterior_ = 0;
};

/// The position of a patch among walls, or their number if it is not there.
std::size_t place_of(PatchId patch, std::span<const Wall> walls);
/// The junctions of the walls, in order.
std::vector<std::uint32_t> junctions_of(const Patches& patches, std::span<const Wall> walls);

}  // namespace gts_bbox
