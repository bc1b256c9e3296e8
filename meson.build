project(
  'gts-bbox',
  'cpp',
  version: '1.3.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: [
    'buildtype=release',
    'cpp_std=c++20',
    'default_library=both',
    'warning_level=2',
  ],
)

if get_option('python') and (get_option('tests') or get_option('benchmarks'))
  error('The tests and the benchmarks need the C library, which -Dpython=true leaves out.')
endif
if host_machine.system() == 'windows' and not get_option('classic').disabled()
  error('The classic API is not ported to Windows. Give -Dclassic=disabled.')
endif
public_include = include_directories('include')
glib = dependency('glib-2.0', required: get_option('classic'))
if get_option('benchmarks') and not glib.found()
  error('The benchmarks race libgts, so they need the classic API.')
endif
if get_option('fused').enabled() and not glib.found()
  error('-Dfused=enabled concerns only the classic API, which is not being built.')
endif

# Units compile faster. A debug build goes file by file, as a linter or a debugger wants.
unity = get_option('buildtype') == 'debug' ? 'off' : 'on'
subdir('src')
if get_option('python')
  subdir_done()
endif

install_headers(
  'include/gts-bbox/index.h',
  'include/gts-bbox/index.hpp',
  'include/gts-bbox/mechanism.h',
  'include/gts-bbox/mechanism.hpp',
  'include/gts-bbox/results.hpp',
  'include/gts-bbox/searched.hpp',
  'include/gts-bbox/scene.h',
  'include/gts-bbox/scene.hpp',
  'include/gts-bbox/types.h',
  'include/gts-bbox/views.hpp',
  subdir: 'gts-bbox',
)
if glib.found()
  install_headers('include/gts-bbox.h')
  install_headers('include/gts-bbox/layouts.h', subdir: 'gts-bbox')
endif

# A program may reach the library only through libgts, and a linker would then drop it. These keep
# the shared one, and the static one. Each is a single word, which no build tool can take apart.
# Elsewhere libgts binds its own calls, so there is nothing to keep the library for.
anchor = glib.found() ? 'gts_bbox_class' : 'gts_bb_version'
keep_shared = system == 'linux' ? '-Wl,--push-state,--no-as-needed,@0@,--pop-state' : ''
keep_static = system == 'linux' ? '-Wl,--undefined=' + anchor + ',@0@' : ''
keep = has_shared ? keep_shared : keep_static

uses_libcxx = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') != ''
static_needs = (uses_libcxx ? '-lc++' : '-lstdc++') + (system == 'linux' ? ' -lm -ldl' : '') + ' -pthread'
shared_file = {
  'darwin': 'libgts-bbox.1.dylib',
  'linux': 'libgts-bbox.so.1',
  'windows': 'libgts-bbox.dll.a',
}[system]
package = {
  'prefix': get_option('prefix'),
  'libdir': '${prefix}' / get_option('libdir'),
  'includedir': '${prefix}' / get_option('includedir'),
  'version': meson.project_version(),
  'requires': glib.found() ? 'glib-2.0' : '',
  'bindir': '${prefix}' / get_option('bindir'),
  'file': has_shared ? shared_file : 'libgts-bbox.a',
  'dll': has_shared and system == 'windows' ? 'libgts-bbox-1.dll' : '',
  'kind': has_shared ? 'SHARED' : 'STATIC',
  'keep': keep.format('-L${libdir},-lgts-bbox'),
  'keep_for_cmake': keep.format('${library}').replace('-Wl,', 'LINKER:'),
  'keep_static': keep_static.replace(',@0@', ''),
  'needs': has_shared ? '' : static_needs,
  'static_needs': static_needs,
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

shared_dep = declare_dependency(
  include_directories: public_include,
  link_with: shared_lib,
  link_args: system == 'linux' ? keep_shared.format(shared_lib.full_path()) : [],
  dependencies: glib,
)
static_dep = declare_dependency(
  include_directories: public_include,
  link_whole: static_lib,
  dependencies: library_deps,
)
gts_bbox_dep = has_shared ? shared_dep : static_dep
meson.override_dependency('gts-bbox', gts_bbox_dep)

if get_option('tests') or get_option('benchmarks')
  subdir('tests')
endif
