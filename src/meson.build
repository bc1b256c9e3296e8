cpp = meson.get_compiler('cpp')

# Every compiler must round alike: nothing is fused or reordered, and no operation
# is moved to where it could raise a floating-point exception that the source does not.
exact_math_args = ['-ffp-contract=off', '-fno-fast-math', '-fno-math-errno', '-ftrapping-math']
if cpp.get_id() == 'clang' and not cpp.has_multi_arguments('-Werror', '-ftrapping-math')
  exact_math_args = ['-ffp-contract=off', '-fno-fast-math', '-fno-math-errno']
endif

library_args = exact_math_args + [
  '-fno-semantic-interposition',
  '-DGTS_BBOX_STANDALONE',
  '-DG_LOG_DOMAIN="Gts"',
  '-DGTS_BBOX_VERSION="@0@"'.format(meson.project_version()),
]
private_include = [public_include, include_directories('.')]
library_deps = [dependency('threads'), cpp.find_library('dl', required: false), glib]

sources = files(
  'bvh/build/arrange.cpp',
  'bvh/query/distance_stats.cpp',
  'bvh/query/hausdorff.cpp',
  'bvh/kernels.cpp',
  'bvh/build/moments.cpp',
  'bvh/query/nearest.cpp',
  'bvh/query/overlap.cpp',
  'bvh/query/raycast.cpp',
  'bvh/build/sah.cpp',
  'bvh/query/solid.cpp',
  'batch/spatial_order.cpp',
  'geometry/exact.cpp',
  'geometry/intersect.cpp',
  'geometry/predicates.cpp',
  'geometry/ray.cpp',
  'index/arguments.cpp',
  'index/batch.cpp',
  'index/error.cpp',
  'index/index.cpp',
  'index/mesh_queries.cpp',
  'index/overlap_queries.cpp',
  'index/point_queries.cpp',
  'index/ray_queries.cpp',
  'runtime/buffer.cpp',
  'runtime/parallel.cpp',
  'runtime/settings.cpp',
)
if glib.found()
  sources += files(
    'gts/api/box.cpp',
    'gts/api/box_triangle.cpp',
    'gts/accel/parallel_distances.cpp',
    'gts/accel/packed_candidates.cpp',
    'gts/compat/candidate_walk.cpp',
    'gts/api/draw.cpp',
    'gts/accel/flat_tree.cpp',
    'gts/accel/frozen.cpp',
    'gts/api/intersection.cpp',
    'gts/compat/libgts.cpp',
    'gts/api/point_distance.cpp',
    'gts/compat/object.cpp',
    'gts/accel/object_bvh.cpp',
    'gts/api/overlap.cpp',
    'gts/accel/box_bvh.cpp',
    'gts/api/sampled_distance.cpp',
    'gts/api/surface_index.cpp',
    'gts/api/traverse.cpp',
    'gts/api/tree.cpp',
  )
endif

# The standard is set here as well, because a parent project's choice would override our default.
common = {
  'include_directories': private_include,
  'dependencies': library_deps,
  'override_options': ['cpp_std=c++20'],
  'pic': true,
}
shared_code = static_library('common', sources, cpp_args: library_args, kwargs: common)
objects = [shared_code.extract_all_objects(recursive: false)]

kernel_args = library_args
if get_option('b_sanitize').contains('address')
  # These checks pin every SIMD temporary in memory. Accesses to real arrays are still checked.
  kernel_args += [
    '-fno-sanitize-address-use-after-scope',
    '-fno-sanitize=null,alignment,pointer-overflow,object-size',
  ]
endif
# AVX2 is linked last: of an inline function that both sides emit, the linker keeps the first copy.
instruction_sets = [['baseline', []]]
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += [['avx2', ['-mavx2']]]
endif
foreach isa : instruction_sets
  kernel_code = static_library(
    isa[0],
    'bvh/kernels/table.cpp',
    cpp_args: kernel_args + isa[1] + ['-DGTS_BBOX_ISA=' + isa[0]],
    kwargs: common,
  )
  objects += kernel_code.extract_all_objects(recursive: false)
endforeach

# Boxes point into our code through their class, so the library must never be unloaded.
shared = {
  'objects': objects,
  'dependencies': library_deps,
  'link_language': 'cpp',
  'link_args': [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,-Bsymbolic-functions',
    '-Wl,-z,nodelete',
  ],
  'link_depends': files('exports.map'),
}
if not get_option('python')
  shared_lib = shared_library('gts-bbox', version: meson.project_version(), install: true, kwargs: shared)
  static_lib = static_library('gts-bbox', objects: objects, link_language: 'cpp', install: true)
endif
