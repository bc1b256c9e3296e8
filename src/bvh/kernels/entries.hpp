// What every file of kernels starts with: the shared code that they use, and their entry points.
//
// Only code in an instruction set's own namespace may be compiled for it, since a linker keeps any
// one copy of an inline function. So all shared code is inlined into the kernels: by GCC, because
// each is flattened, and by Clang, which flattens only one level, because of the pragma. A test
// reads the symbols of the objects.
#pragma once

#if defined(__clang__) && defined(GTS_BBOX_AVX2)
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#endif

#include <algorithm>
#include <bit>
#include <cassert>
#include <type_traits>
#include <utility>

#include "bvh/kernels.hpp"
#include "geometry/forms.hpp"
#include "geometry/intersect.hpp"
#include "geometry/solid_angle.hpp"
#include "runtime/work.hpp"

#if defined(__clang__) && defined(GTS_BBOX_AVX2)
#pragma clang attribute pop
#endif

#include "runtime/simd.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

#define GTS_BBOX_ENTRY(name) std::remove_pointer_t<decltype(Kernels::name)> name
GTS_BBOX_ENTRY(fit_nodes);
GTS_BBOX_ENTRY(refit_inner_children);
GTS_BBOX_ENTRY(visit_near);
GTS_BBOX_ENTRY(closest_to_each);
GTS_BBOX_ENTRY(distance_to_each);
GTS_BBOX_ENTRY(closest_in_cloud);
GTS_BBOX_ENTRY(gather_points);
GTS_BBOX_ENTRY(project_each);
GTS_BBOX_ENTRY(visit_overlapping);
GTS_BBOX_ENTRY(visit_along);
GTS_BBOX_ENTRY(visit_instances_along);
GTS_BBOX_ENTRY(visit_along_one);
GTS_BBOX_ENTRY(visit_pairs);
GTS_BBOX_ENTRY(mesh_angle);
GTS_BBOX_ENTRY(boundary_angle);
#undef GTS_BBOX_ENTRY

}  // namespace gts_bbox::GTS_BBOX_ISA
