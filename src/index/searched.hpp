// What a query searches: an index, which is one part, or a scene. The functions of
// scene/queries.hpp take either, so the body of a query is one template for both kinds of handle.
#pragma once

#include <gts-bbox/scene.h>

#include "index/index.hpp"
#include "scene/queries.hpp"

namespace gts_bbox {

/// A scene leaves out the parts that a query cannot use, while an index of them is an error.
enum class Needs { any_kind, triangles };

inline Part searched_by(const GtsBBIndex* index, Needs needs = Needs::any_kind) {
    const GtsBBIndex& own = required(index, "index");
    return Part::borrowing(needs == Needs::triangles ? own.mesh() : own.model());
}

inline const Scene& searched_by(const GtsBBScene* scene, Needs = Needs::any_kind) {
    return required(scene, "scene").parts();
}

template <class Handle>
inline constexpr bool is_scene = std::is_same_v<Handle, GtsBBScene>;

/// An id alone names no primitive of a scene.
template <class Handle>
inline constexpr unsigned skip_option = is_scene<Handle> ? option::none : option::skip;

}  // namespace gts_bbox
