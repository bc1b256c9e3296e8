test_include = [private_include, include_directories('.')]
test_args = exact_math_args + cpp.get_supported_arguments('-Wno-psabi')
meshes = declare_dependency(
  include_directories: test_include,
  compile_args: test_args,
  link_args: exact_link_args,
  link_with: static_library('meshes', ['support/mesh.cpp', 'support/shapes.cpp'], cpp_args: test_args, include_directories: test_include),
)

# The tests of the classic API load libgts and this library side by side.
compares_with_libgts = glib.found() and system == 'linux'
if compares_with_libgts
  gts = dependency('gts')
  two_libraries = declare_dependency(
    link_with: static_library(
      'two_libraries',
      'support/libraries.cpp',
      cpp_args: '-DGTS_BBOX_LIBRARY="@0@"'.format(shared_lib.full_path()),
      dependencies: [meshes, gts],
    ),
    dependencies: [meshes, gts, library_deps],
  )
endif

if get_option('benchmarks')
  subdir('bench')
endif
if not get_option('tests')
  subdir_done()
endif

# Tests spend their time in the library, so they are built for a quick compile.
# In units, each reads GoogleTest's headers once.
quick = ['unity=' + unity, 'unity_size=10'] + (get_option('optimization') in ['2', '3'] ? ['optimization=1'] : [])
if meson.is_cross_build()
  gtest_home = '/usr/src/googletest/googletest'
  gtest_include = include_directories(gtest_home, gtest_home / 'include', is_system: true)
  gtest = declare_dependency(
    include_directories: gtest_include,
    link_with: static_library('gtest', gtest_home / 'src/gtest-all.cc', include_directories: gtest_include, override_options: quick),
  )
else
  gtest = dependency('gtest')
endif
harness = declare_dependency(
  link_with: static_library('harness', 'support/harness.cpp', dependencies: [gtest, meshes], override_options: quick),
  dependencies: [gtest, meshes],
)

each_isa = {'': {}, '-baseline': {'GTS_BBOX_ISA': 'baseline'}}
programs = {
  'core': {
    'sources': files(
      'unit/bvh/build_test.cpp',
      'unit/bvh/weld_test.cpp',
      'unit/geometry/solid_angle_test.cpp',
      'unit/index/arguments_test.cpp',
      'unit/index/brute_force_test.cpp',
      'support/cliffs.cpp',
      'support/contact_cliffs.cpp',
      'support/slender_cliffs.cpp',
      'support/solid_cliffs.cpp',
      'unit/index/cliffs_test.cpp',
      'unit/index/collision_test.cpp',
      'unit/index/exported_meshes_test.cpp',
      'unit/index/grid_test.cpp',
      'unit/index/options_test.cpp',
      'unit/index/hard_cases_test.cpp',
      'unit/index/hosts_test.cpp',
      'unit/index/mesh_queries_test.cpp',
      'unit/index/solid_test.cpp',
      'unit/index/threads_test.cpp',
      'unit/runtime/lazy_test.cpp',
      'unit/runtime/parallel_test.cpp',
    ),
    'needs': internals,
    'runs': each_isa,
  },
  'assemblies': {
    'sources': files(
      'unit/curves/curves_test.cpp',
      'unit/index/camera_test.cpp',
      'unit/model/saved_test.cpp',
      'unit/scene/scene_test.cpp',
    ),
    'needs': internals,
    'runs': each_isa,
  },
  'contacts': {
    'sources': files(
      'unit/contact/clash_test.cpp',
      'unit/contact/depth_test.cpp',
      'unit/contact/margin_test.cpp',
      'unit/contact/separation_test.cpp',
      'unit/contact/sweep_test.cpp',
      'unit/mechanism/mechanism_test.cpp',
    ),
    'needs': internals,
    'runs': each_isa,
  },
  'solids': {
    'sources': files(
      'unit/solid/anywhere_test.cpp',
      'unit/solid/examples_test.cpp',
      'unit/solid/laws_test.cpp',
      'unit/solid/surface_test.cpp',
    ),
    'needs': internals,
    'runs': each_isa,
  },
}
if system == 'linux'
  programs += {'linux': {'sources': files('unit/runtime/linux_test.cpp'), 'needs': internals}}
endif
wrap = '-Wl,--wrap=pthread_create'
if system == 'linux' and cpp.has_link_argument(wrap)
  programs += {
    'faults': {
      'sources': files('unit/index/faults_test.cpp'),
      'needs': [internals, declare_dependency(link_args: wrap)],
    },
  }
endif
gmp = dependency('gmpxx', required: compares_with_libgts or not meson.is_cross_build())
if gmp.found()
  programs += {
    'rational': {
      'sources': files('unit/geometry/rational_test.cpp'),
      'needs': [internals, gmp],
    },
  }
endif
if compares_with_libgts
  frozen = {'GTS_BBOX_TEST_FROZEN': '1'}
  programs += {
    'standalone': {'sources': files('unit/gts/standalone_test.cpp'), 'needs': [shared_dep, library_deps]},
    'surface': {'sources': files('unit/gts/surface_index_test.cpp'), 'needs': [internals, two_libraries]},
    'parity': {
      'sources': files(
        'parity/box_test.cpp',
        'parity/callers_test.cpp',
        'parity/habits_test.cpp',
        'parity/sequence_test.cpp',
        'parity/transcript.cpp',
      ),
      'needs': [two_libraries, gmp],
      'runs': each_isa + {
        '-frozen': frozen,
        '-frozen-baseline': frozen + each_isa['-baseline'],
        '-self-freezing': {'GTS_BBOX_FREEZE': '1'},
      },
    },
  }
endif

results = meson.project_build_root() / 'results'
foreach name, program : programs
  binary = executable(name + '-test', program['sources'], dependencies: [harness, program['needs']], override_options: quick)
  foreach suffix, settings : program.get('runs', {'': {}})
    test(
      name + suffix,
      binary,
      args: '--gtest_output=xml:' + results / name + suffix + '.xml',
      env: settings,
      depends: shared_lib,
      suite: 'GTS_BBOX_ISA' in settings ? ['native', 'baseline'] : 'native',
      timeout: 900,
    )
  endforeach
endforeach
executable('digest', 'unit/index/digest.cpp', dependencies: [meshes, internals], override_options: quick)
