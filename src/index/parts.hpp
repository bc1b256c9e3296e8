#pragma once

#include "index/arguments.hpp"
#include "scene/scene.hpp"

namespace gts_bbox {

/// Rows of `width` ids, one after another. Fails the call unless all are in the scene.
std::vector<PartId> read_parts(const GtsBBArray& array, std::size_t width, const Scene& scene,
                               const char* name);

}  // namespace gts_bbox
