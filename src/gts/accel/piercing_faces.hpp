// Which faces of a surface libgts would report as crossing others, found on a wide BVH.
#pragma once

#include <optional>
#include <unordered_set>

#include "gts/compat/faces.hpp"
#include "gts/compat/libgts.hpp"

namespace gts_bbox {

using FaceSet = std::unordered_set<gconstpointer>;

/// The faces that pierce another, or are pierced. Nothing where libgts's signs may not be exact,
/// since it can then see a crossing between faces that are apart.
std::optional<FaceSet> piercing_faces(const Libgts& gts, const Faces& faces);

}  // namespace gts_bbox
