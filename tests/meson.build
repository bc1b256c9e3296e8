test_include = [private_include, include_directories('.')]
test_args = ['-ffp-contract=off']
meshes = declare_dependency(
  include_directories: test_include,
  compile_args: test_args,
  link_with: static_library('meshes', 'support/mesh.cpp', cpp_args: test_args, include_directories: test_include),
)

if glib.found()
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
