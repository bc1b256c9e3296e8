// Our mesh as CGAL's.
#pragma once

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Surface_mesh.h>

#include "bench/workloads.hpp"

namespace gts_bbox::bench {

using CgalSurface = CGAL::Surface_mesh<CGAL::Epick::Point_3>;

inline CgalSurface cgal_surface_of(const Mesh& mesh) {
    using Vertex = CgalSurface::Vertex_index;
    CgalSurface surface;
    for (const Point& p : mesh.vertices) surface.add_vertex({p[0], p[1], p[2]});
    for (const auto& [a, b, c] : mesh.faces) surface.add_face(Vertex(a), Vertex(b), Vertex(c));
    return surface;
}

}  // namespace gts_bbox::bench
