# The peers are optional, and get this machine's best instructions.
peer_libraries = []
peer_args = []
embree = cpp.find_library('embree4', required: false)
if not embree.found()
  embree = cpp.find_library('embree3', required: false)
endif
numbers = [cpp.find_library('gmp', required: false), cpp.find_library('mpfr', required: false)]
# Not by pkg-config, which would add -std=c++11.
fcl = [
  cpp.find_library('fcl', required: false),
  cpp.find_library('ccd', required: false),
  dependency('eigen3', required: false, include_type: 'system'),
]
openvdb = [cpp.find_library('openvdb', required: false), dependency('tbb', required: false)]
native = ['-march=native']
# Eigen's alignment, which must be that of FCL's binary, depends on the instructions.
foreach name, peer : {
  'cgal': [cpp.has_header('CGAL/AABB_tree.h'), numbers, native + '-ffp-contract=off', ['cgal_curves.cpp', 'cgal_pairs.cpp', 'cgal_union.cpp']],
  'embree': [embree.found(), embree, native, []],
  'fcl': [fcl[0].found(), fcl, [], []],
  'nanoflann': [cpp.has_header('nanoflann.hpp'), [], native, []],
  'openvdb': [openvdb[0].found(), openvdb, native, []],
}
  if peer[0]
    peer_args += '-DHAVE_' + name.to_upper()
    peer_libraries += static_library(
      name,
      name + '.cpp',
      peer[3],
      cpp_args: peer[2] + '-DNDEBUG',
      include_directories: test_include,
      dependencies: peer[1],
    )
  endif
endforeach

needs = [dependency('benchmark'), two_libraries, internals]
workloads = static_library(
  'workloads',
  '../support/cliffs.cpp',
  '../support/contact_cliffs.cpp',
  '../support/solid_cliffs.cpp',
  '../support/slender_cliffs.cpp',
  'assembly.cpp',
  'classic.cpp',
  'cliffs.cpp',
  'collisions.cpp',
  'curves.cpp',
  'grids.cpp',
  'index.cpp',
  'rays.cpp',
  'scene.cpp',
  dependencies: needs,
)
executable('bench', 'main.cpp', cpp_args: peer_args, dependencies: needs, link_with: [workloads, peer_libraries])
# Two versions of Embree cannot share a process. `./run bench` installs this one from conda-forge.
conda = meson.project_source_root() / 'build-conda/embree'
executable(
  'bench-embree4',
  'main.cpp',
  'embree.cpp',
  cpp_args: native + ['-DHAVE_EMBREE', '-isystem', conda / 'include'],
  link_args: ['-L' + conda / 'lib', '-lembree4'],
  build_rpath: conda / 'lib',
  build_by_default: false,
  dependencies: needs,
  link_with: workloads,
)
executable('growth', 'growth.cpp', dependencies: needs, link_with: workloads)
