# libgts's compiler fuses multiply-adds wherever every CPU of the family has the instruction.
fusing_families = ['aarch64', 'loongarch64', 'ppc', 'ppc64', 'riscv64', 's390x']
is_fused = get_option('fused').enabled() or (
  get_option('fused').auto() and host_machine.cpu_family() in fusing_families
)
summary('Classic API rounds as a libgts that fuses', is_fused)

classic_args = ['-DGTS_BBOX_STANDALONE', '-DG_LOG_DOMAIN="Gts"']
if is_fused
  classic_args += '-DGTS_BBOX_FUSED'
endif

parts += static_library(
  'classic',
  'accel/box_bvh.cpp',
  'accel/distance_target.cpp',
  'accel/flat_tree.cpp',
  'accel/frozen.cpp',
  'accel/object_bvh.cpp',
  'accel/packed_candidates.cpp',
  'accel/piercing_faces.cpp',
  'compat/candidate_walk.cpp',
  'compat/crossing.cpp',
  'compat/debug_line.cpp',
  'compat/faces.cpp',
  'compat/libgts.cpp',
  'compat/loader' / system + '.cpp',
  'compat/object.cpp',
  cpp_args: library_args + classic_args,
  dependencies: glib,
  kwargs: common,
)
# One unit, so that a static program gets all of the module from here and none from libgts.a.
parts += static_library(
  'module',
  'api/array_surface.cpp',
  'api/box.cpp',
  'api/box_triangle.cpp',
  'api/draw.cpp',
  'api/inside.cpp',
  'api/intersection.cpp',
  'api/object_distance.cpp',
  'api/overlap.cpp',
  'api/point_distance.cpp',
  'api/sampled_distance.cpp',
  'api/self_intersection.cpp',
  'api/surface_index.cpp',
  'api/traverse.cpp',
  'api/tree.cpp',
  cpp_args: library_args + classic_args,
  dependencies: glib,
  kwargs: common,
)
