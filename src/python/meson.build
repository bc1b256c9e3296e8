python = import('python').find_installation()
python_dep = python.dependency()

python.extension_module(
  '_native',
  'native.cpp',
  include_directories: public_include,
  dependencies: [python_dep, library_deps],
  link_with: internal_lib,
  link_args: '-Wl,--exclude-libs=ALL',
  override_options: ['cpp_std=c++20'],
  install: true,
  subdir: 'gts_bbox',
)
python.install_sources(
  'gts_bbox/__init__.py',
  'gts_bbox/_arrays.py',
  'gts_bbox/_call.py',
  'gts_bbox/_comparisons.py',
  'gts_bbox/_core.py',
  'gts_bbox/_distances.py',
  'gts_bbox/_index.py',
  'gts_bbox/_native.pyi',
  'gts_bbox/_rays.py',
  'gts_bbox/_results.py',
  'gts_bbox/_solid.py',
  'gts_bbox/py.typed',
  pure: false,
  subdir: 'gts_bbox',
)
