cpp = meson.get_compiler('cpp')

# Every compiler must round alike, whatever flags come before these: nothing is fused or reordered,
# and no operation is moved to where it could raise a floating-point exception that the source does
# not.
exact_math_args = ['-ffp-contract=off', '-fno-fast-math', '-fno-math-errno']
if cpp.has_multi_arguments('-Werror', '-ftrapping-math')
  exact_math_args += '-ftrapping-math'
endif
if host_machine.cpu_family() in ['x86', 'x86_64']
  exact_math_args += ['-msse2', '-mfpmath=sse']
endif
# On a link line, -Ofast and its relatives add a constructor that makes the whole process flush
# denormals. Only a later -O cancels -Ofast.
exact_link_args = ['-O2', '-fno-fast-math', '-fno-unsafe-math-optimizations']

library_args = exact_math_args + [
  '-DGTS_BBOX_VERSION_STRING="@0@"'.format(meson.project_version()),
  '-fexceptions',
  '-fno-lto',
  '-fno-semantic-interposition',
  '-fvisibility=default',
]
library_args += cpp.get_supported_arguments(
  '-fno-allow-store-data-races',
  '-fno-gnu-unique',
  # GCC can give two live variables one stack slot, when an inlined function that takes a variable's
  # address runs more than once. A lambda around std::min is enough.
  '-fstack-reuse=none',
  # The note is about passing vectors between files that GCC 7 and an earlier one compiled.
  '-Wno-psabi',
)
# Assertions are for the sanitizer builds.
if get_option('b_sanitize') == 'none'
  library_args += '-DNDEBUG'
endif
private_include = [public_include, include_directories('.')]
system_deps = [dependency('threads'), cpp.find_library('dl', required: false)]
library_deps = system_deps + glib

sources = files(
  'batch/spatial_order.cpp',
  'bvh/build/arrange.cpp',
  'bvh/build/fit.cpp',
  'bvh/build/precise_bounds.cpp',
  'bvh/build/refittable.cpp',
  'bvh/build/sah.cpp',
  'bvh/build/split_tree.cpp',
  'bvh/build/validate.cpp',
  'bvh/connectivity.cpp',
  'bvh/kernels.cpp',
  'bvh/query/collision.cpp',
  'bvh/query/distance_stats.cpp',
  'bvh/query/flat_patches.cpp',
  'bvh/query/hausdorff.cpp',
  'bvh/query/nearest.cpp',
  'bvh/query/overlap.cpp',
  'bvh/query/pairs.cpp',
  'bvh/query/primitive_pair.cpp',
  'bvh/query/raycast.cpp',
  'bvh/query/weld.cpp',
  'bvh/solid/boundary.cpp',
  'bvh/solid/grid.cpp',
  'bvh/solid/grid_line.cpp',
  'bvh/solid/moments.cpp',
  'bvh/solid/nesting.cpp',
  'bvh/solid/signed_distance.cpp',
  'bvh/solid/skin.cpp',
  'bvh/solid/solid.cpp',
  'bvh/solid/winding_field.cpp',
  'geometry/exact.cpp',
  'geometry/intersect.cpp',
  'geometry/nearest_points.cpp',
  'geometry/predicates.cpp',
  'geometry/ray.cpp',
  'index/arguments.cpp',
  'index/call.cpp',
  'index/collision_queries.cpp',
  'index/error.cpp',
  'index/grid_queries.cpp',
  'index/index.cpp',
  'index/input.cpp',
  'index/inspection.cpp',
  'index/list.cpp',
  'index/mesh_queries.cpp',
  'index/overlap_queries.cpp',
  'index/point_queries.cpp',
  'index/poses.cpp',
  'index/ray_queries.cpp',
  'runtime/buffer.cpp',
  'runtime/parallel.cpp',
  'runtime/settings.cpp',
  'runtime/team.cpp',
  'runtime/work.cpp',
  'topology/edges.cpp',
  'topology/merge.cpp',
  'topology/orientation.cpp',
  'topology/patches.cpp',
)

# The standard is set here as well, because a parent project's choice would override our default.
common = {
  'include_directories': private_include,
  'override_options': ['cpp_std=c++20'],
  'pic': true,
}
kernel_args = library_args
if get_option('b_sanitize').contains('address')
  # These checks pin every SIMD temporary in memory. Accesses to real arrays are still checked.
  kernel_args += [
    '-fno-sanitize-address-use-after-scope',
    '-fno-sanitize=null,alignment,pointer-overflow,object-size',
  ]
endif

# Merges a library into one object, in which only the named symbols are global. Its inline functions
# and templates are then its own, and the linker cannot exchange them for anyone else's. That takes
# machine code, which is why link-time optimisation is off.
objcopy = find_program('objcopy')
merge = cpp.cmd_array() + ['-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@', '-o', '@OUTPUT@']
seal = [objcopy, '--remove-section=.group', '--wildcard', '@INPUT@', '@OUTPUT@']

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']}
endif
kernel_objects = []
foreach isa, isa_args : instruction_sets
  code = static_library(
    isa,
    'bvh/kernels/table.cpp',
    cpp_args: kernel_args + isa_args + ['-DGTS_BBOX_ISA=' + isa],
    kwargs: common,
  )
  kernel_objects += custom_target(
    input: custom_target(input: code, output: isa + '-merged.o', command: merge),
    output: isa + '.o',
    command: seal + ['--keep-global-symbol=_ZN8gts_bbox*5tableE'],
  )
endforeach
parts = [static_library('engine', sources, kernel_objects, cpp_args: library_args, kwargs: common)]
if glib.found()
  subdir('gts')
endif
internals = declare_dependency(link_with: parts, dependencies: library_deps)

if get_option('python')
  subdir('python')
  subdir_done()
endif

# Both kinds are always defined, since the tests use both.
has_shared = get_option('default_library') != 'static'
has_static = get_option('default_library') != 'shared'
shared_lib = shared_library(
  'gts-bbox',
  link_whole: parts,
  dependencies: library_deps,
  link_language: 'cpp',
  link_args: exact_link_args + [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,-Bsymbolic-functions',
    # Callbacks are known by address, which must be the one that a non-PIE program sees.
    '-Wl,--export-dynamic-symbol=gts_bb_point_*_distance',
    # Boxes point into our code through their class, so the library must never be unloaded.
    '-Wl,-z,nodelete',
  ],
  link_depends: files('exports.map'),
  version: meson.project_version(),
  build_by_default: has_shared,
  install: has_shared,
)
# One member, so that a program gets all of the module from here and none from libgts.a.
whole = custom_target(
  input: custom_target(input: parts, output: 'merged.o', command: merge),
  output: 'gts-bbox.o',
  command: seal + ['--keep-global-symbol=gts_*'],
)
static_lib = static_library(
  'gts-bbox',
  whole,
  link_language: 'cpp',
  build_by_default: has_static,
  install: has_static,
)
