#pragma once

#include "solid/repair/arrangement.hpp"

namespace gts_bbox {

/// Turns or drops walls, the smallest first, while that shortens the edges that are left open at
/// junctions. Each change shortens them, so it ends. Returns whether it changed any.
bool shorten_boundary(const Patches& patches, std::span<Wall> walls);

}  // namespace gts_bbox
