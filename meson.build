project(
  'gts-bbox',
  'cpp',
  version: '1.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2'],
)

public_include = include_directories('include')
glib = dependency('glib-2.0', required: get_option('classic'))

subdir('src')

if get_option('python')
  subdir('src/python')
else
  install_headers('include/gts-bbox/index.h', 'include/gts-bbox/index.hpp', subdir: 'gts-bbox')
  if glib.found()
    install_headers('include/gts-bbox.h')
    install_headers('include/gts-bbox/layouts.h', subdir: 'gts-bbox')
  endif

  package = {
    'prefix': get_option('prefix'),
    'libdir': '${prefix}' / get_option('libdir'),
    'includedir': '${prefix}' / get_option('includedir'),
    'version': meson.project_version(),
    'requires': glib.found() ? 'glib-2.0' : '',
  }
  configure_file(
    input: 'gts-bbox.pc.in',
    output: 'gts-bbox.pc',
    configuration: package,
    install_dir: get_option('libdir') / 'pkgconfig',
  )
  foreach name : ['gts-bbox-config.cmake', 'gts-bbox-config-version.cmake']
    configure_file(
      input: 'src/cmake' / name + '.in',
      output: name,
      configuration: package,
      format: 'cmake@',
      install_dir: get_option('libdir') / 'cmake/gts-bbox',
    )
  endforeach

  gts_bbox_dep = declare_dependency(
    include_directories: public_include,
    link_with: shared_lib,
    link_args: '-Wl,--push-state,--no-as-needed,@0@,--pop-state'.format(shared_lib.full_path()),
    dependencies: glib,
  )
  meson.override_dependency('gts-bbox', gts_bbox_dep)
endif

if get_option('tests') or get_option('benchmarks')
  subdir('tests')
endif
