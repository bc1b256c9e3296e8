cpp = meson.get_compiler('cpp')
system = host_machine.system()
if system not in ['darwin', 'linux', 'windows']
  error('src/runtime/system has no file for ' + system)
endif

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
]
# On Windows the list of exports hides the rest, and Clang would leave out whatever is marked.
if system != 'windows'
  library_args += '-fvisibility=hidden'
endif
library_args += cpp.get_supported_arguments(
  '-fno-allow-store-data-races',
  '-fno-gnu-unique',
  '-fno-semantic-interposition',
  # GCC can give two live variables one stack slot, when an inlined function that takes a variable's
  # address runs more than once. A lambda around std::min is enough.
  '-fstack-reuse=none',
  # The note is about passing vectors between files that GCC 7 and an earlier one compiled.
  '-Wno-psabi',
)
if system == 'windows' and cpp.get_id() == 'gcc'
  # It counts on the registers that its own copy of an inline function spares, though the linker may
  # keep another file's copy.
  library_args += '-fno-ipa-ra'
endif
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
  'bvh/extent.cpp',
  'bvh/instances.cpp',
  'bvh/kernels.cpp',
  'bvh/posed.cpp',
  'bvh/ray_tree.cpp',
  'bvh/query/nearest.cpp',
  'bvh/query/overlap.cpp',
  'bvh/query/raycast.cpp',
  'bvh/query/weld.cpp',
  'contact/advancement.cpp',
  'contact/clash.cpp',
  'contact/collision.cpp',
  'contact/convex_cell.cpp',
  'contact/distance_stats.cpp',
  'contact/flat_patches.cpp',
  'contact/hausdorff.cpp',
  'contact/held.cpp',
  'contact/hull_depth.cpp',
  'contact/motion.cpp',
  'contact/near_pairs.cpp',
  'contact/pairs.cpp',
  'contact/penetration.cpp',
  'contact/primitive_pair.cpp',
  'contact/separation.cpp',
  'contact/sweep.cpp',
  'contact/way_out.cpp',
  'curves/curves.cpp',
  'curves/intersection.cpp',
  'curves/outline.cpp',
  'curves/section.cpp',
  'geometry/around.cpp',
  'geometry/exact.cpp',
  'geometry/intersect.cpp',
  'geometry/nearest_points.cpp',
  'geometry/pose.cpp',
  'geometry/predicates.cpp',
  'geometry/ray.cpp',
  'index/arguments.cpp',
  'index/call.cpp',
  'index/clash_queries.cpp',
  'index/collision_queries.cpp',
  'index/curve_queries.cpp',
  'index/error.cpp',
  'index/grid_queries.cpp',
  'index/index.cpp',
  'index/input.cpp',
  'index/inspection.cpp',
  'index/list.cpp',
  'index/mechanism_edits.cpp',
  'index/mechanism_queries.cpp',
  'index/mesh_queries.cpp',
  'index/overlap_queries.cpp',
  'index/point_queries.cpp',
  'index/poses.cpp',
  'index/ray_queries.cpp',
  'index/saving.cpp',
  'index/scene_edits.cpp',
  'index/single_queries.cpp',
  'mechanism/mechanism.cpp',
  'mechanism/queries.cpp',
  'mechanism/sweep.cpp',
  'model/components.cpp',
  'model/model.cpp',
  'model/saved/cache.cpp',
  'model/saved/checksum.cpp',
  'model/saved/file.cpp',
  'model/saved/stream.cpp',
  'runtime/file.cpp',
  'runtime/parallel.cpp',
  'runtime/settings.cpp',
  'runtime/team.cpp',
  'runtime/wait.cpp',
  'runtime/work.cpp',
  'scene/clashes.cpp',
  'scene/part_tree.cpp',
  'scene/queries.cpp',
  'scene/scene.cpp',
  'solid/assemble.cpp',
  'solid/field/far_field.cpp',
  'solid/field/layer.cpp',
  'solid/field/rims.cpp',
  'solid/field/winding_number.cpp',
  'solid/grid/grid.cpp',
  'solid/grid/grid_line.cpp',
  'solid/grid/overlap_grid.cpp',
  'solid/nesting/box_ranks.cpp',
  'solid/nesting/containment.cpp',
  'solid/nesting/interior.cpp',
  'solid/nesting/nesting.cpp',
  'solid/repair/adjacency.cpp',
  'solid/repair/arrangement.cpp',
  'solid/repair/bodies.cpp',
  'solid/repair/lids.cpp',
  'solid/repair/patches.cpp',
  'solid/repair/seams.cpp',
  'solid/repair/shells.cpp',
  'solid/repair/shorten_boundary.cpp',
  'solid/signed_distance.cpp',
  'solid/solid.cpp',
  'solid/surface/contacts.cpp',
  'solid/surface/face_cutter.cpp',
  'solid/surface/measures.cpp',
  'solid/surface/surface.cpp',
  'solid/validate.cpp',
  'topology/edges.cpp',
  'topology/merge.cpp',
)
posix_sources = files('runtime/system/posix.cpp', 'runtime/system/posix_file.cpp')
# Apart from the rest, which the systems' macros must not reach.
system_sources = {
  'darwin': posix_sources + files('runtime/system/darwin.cpp'),
  'linux': posix_sources + files('runtime/system/cgroup.cpp', 'runtime/system/linux.cpp', 'runtime/system/openmp.cpp'),
  'windows': files('runtime/system/windows.cpp', 'runtime/system/windows_file.cpp'),
}[system]
kernel_sources = files(
  'bvh/kernels/angle/boundary_angle.cpp',
  'bvh/kernels/angle/mesh_angle.cpp',
  'bvh/kernels/box/overlap.cpp',
  'bvh/kernels/fit/fit.cpp',
  'bvh/kernels/pair/pairs.cpp',
  'bvh/kernels/point/closest_turns.cpp',
  'bvh/kernels/point/gather.cpp',
  'bvh/kernels/point/near.cpp',
  'bvh/kernels/point/project.cpp',
  'bvh/kernels/point/tight.cpp',
  'bvh/kernels/ray/one_ray.cpp',
  'bvh/kernels/ray/ray_turns.cpp',
  'bvh/kernels/table.cpp',
)

# The standard is set here as well, because a parent project's choice would override our default.
# Files share most of their headers and templates, so in units they compile in a third of the time.
# Meson 1.0 looks for one object too many if the sources fill their last unit.
unit = sources.length() % 20 == 0 ? 21 : 20
common = {
  'include_directories': private_include,
  'override_options': ['cpp_std=c++20', 'unity=' + unity, 'unity_size=@0@'.format(unit)],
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

# Shared code must be inlined into the kernels, as bvh/kernels/entries.hpp explains.
if get_option('optimization') not in ['2', '3']
  kernel_args += '-O2'
endif
kernel_args += cpp.get_supported_arguments('-finline')

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_args = ['-DGTS_BBOX_AVX2', '-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']
  if system == 'windows' and cpp.get_id() == 'gcc'
    # It cannot align the stack to 32 bytes there.
    avx2_args += '-Wa,-muse-unaligned-vector-move'
  endif
  instruction_sets += {'avx2': avx2_args}
endif
parts = []
foreach isa, isa_args : instruction_sets
  parts += static_library(
    isa,
    kernel_sources,
    cpp_args: kernel_args + isa_args + ['-DGTS_BBOX_ISA=' + isa],
    kwargs: common,
  )
endforeach
parts += static_library('engine', sources, cpp_args: library_args, kwargs: common)
parts += static_library('system', system_sources, cpp_args: library_args, kwargs: common)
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
system_link_args = []
exports = {}
if system == 'linux'
  system_link_args += '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'
  # Boxes point into our code through their class, so the library must never be unloaded.
  system_link_args += '-Wl,-z,nodelete'
elif system == 'windows'
  # lld has no version scripts there, so the functions are listed as the headers declare them.
  names = []
  foreach header : ['types.h', 'index.h', 'scene.h', 'mechanism.h']
    foreach line : import('fs').read('../include/gts-bbox' / header).split('\n')
      words = line.split('(')[0].split()
      if line.contains('(') and words.length() > 1 and words[-1].startswith('gts_bb_') and not (line.startswith(' ') or line.startswith('/'))
        names += words[-1]
      endif
    endforeach
  endforeach
  exports = {
    'vs_module_defs': configure_file(
      input: 'exports.def.in',
      output: 'exports.def',
      configuration: {'names': '\n'.join(names)},
    ),
  }
endif
if system == 'linux' and glib.found()
  # libgts has the same names, and must not get the calls that we make to our own.
  system_link_args += '-Wl,-Bsymbolic-functions'
  # Callbacks are known by address, which must be the one that a non-PIE program sees.
  system_link_args += '-Wl,--export-dynamic-symbol=gts_bb_point_*_distance'
endif
shared_lib = shared_library(
  'gts-bbox',
  link_whole: parts,
  dependencies: library_deps,
  link_language: 'cpp',
  link_args: exact_link_args + system_link_args,
  link_depends: files('exports.map'),
  version: meson.project_version(),
  build_by_default: has_shared,
  install: has_shared,
  kwargs: exports,
)
static_lib = static_library(
  'gts-bbox',
  link_whole: parts,
  link_language: 'cpp',
  build_by_default: has_static,
  install: has_static,
)
