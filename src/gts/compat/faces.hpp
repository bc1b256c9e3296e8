// Going through the faces of a surface.
#pragma once

#include <vector>

#include "gts/compat/coordinates.hpp"
#include "runtime/parallel.hpp"
#include "runtime/small_vector.hpp"

namespace gts_bbox {

/// A surface's faces in libgts's order, which is that of its hash table.
class Faces : public SmallVector<gpointer, 64> {
public:
    explicit Faces(const GtsSurface* surface) {
        resize(g_hash_table_size(surface->faces));
        gpointer* next = begin();
        g_hash_table_foreach(
            surface->faces,
            [](gpointer face, gpointer, gpointer cursor) {
                *(*static_cast<gpointer**>(cursor))++ = face;
            },
            &next);
    }
};

/// Calls `visit(i, triangle)` for each i in [begin, end). A corner is three cache misses away from
/// its triangle's address, so each link is requested a few turns before it is followed.
template <class Triangles, class Visit>
void for_each_triangle(const Triangles& triangles, std::size_t begin, std::size_t end,
                       Visit visit) {
    constexpr std::size_t lead = 6;
    const auto at = [&](std::size_t i) { return static_cast<GtsTriangle*>(triangles[i]); };
    for (std::size_t i = begin; i < end; ++i) {
        if (i + 3 * lead < triangles.size()) {
            __builtin_prefetch(&at(i + 3 * lead)->e1);
            __builtin_prefetch(&at(i + 3 * lead)->e3);
            const GtsTriangle* later = at(i + 2 * lead);
            for (const GtsEdge* edge : edges_of(later)) {
                __builtin_prefetch(&edge->segment.v1);
                __builtin_prefetch(&edge->segment.v2);
            }
            const GtsTriangle* soon = at(i + lead);
            const std::array<const GtsVertex*, 3> corners{soon->e1->segment.v1,
                                                          soon->e1->segment.v2, third_vertex(soon)};
            for (const GtsVertex* corner : corners) {
                __builtin_prefetch(&corner->p.x);
                __builtin_prefetch(&corner->p.z);
            }
        }
        visit(i, at(i));
    }
}

template <class Triangles, class Visit>
void for_each_triangle(const Triangles& triangles, Visit visit) {
    for_each_triangle(triangles, 0, triangles.size(), visit);
}

/// Enough to be worth a turn of `parallel_for`.
inline constexpr std::size_t triangles_per_run = 2048;

template <class Triangles, class Visit>
void for_each_triangle_in_parallel(const Triangles& triangles, Visit visit) {
    parallel_for(triangles.size(), triangles_per_run, {}, [&](std::size_t begin, std::size_t end) {
        for_each_triangle(triangles, begin, end, visit);
    });
}

/// The edges, in libgts's order, that exactly one face of whichever surface uses.
std::vector<gpointer> boundary_edges(const Faces& faces);

}  // namespace gts_bbox
