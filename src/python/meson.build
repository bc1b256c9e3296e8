python = import('python').find_installation()

# The buffer protocol joined the stable ABI in Python 3.11. Free-threaded builds have no stable ABI.
is_stable = (
  python.language_version().version_compare('>= 3.11')
  and system != 'windows'
  and python.get_variable('Py_GIL_DISABLED', 0) != 1
)
extension = {
  'sources': 'native.cpp',
  'include_directories': private_include,
  'dependencies': [python.dependency(), internals],
  'link_args': exact_link_args + cpp.get_supported_link_arguments('-Wl,--exclude-libs=ALL'),
  'override_options': ['cpp_std=c++20'],
  'install': true,
}
if is_stable
  # Meson names a module so only from 1.3 on.
  shared_module(
    '_native',
    name_prefix: '',
    name_suffix: 'abi3.so',
    cpp_args: library_args + '-DPy_LIMITED_API=0x030b0000',
    gnu_symbol_visibility: 'inlineshidden',
    install_dir: python.get_install_dir(pure: false, subdir: 'gts_bbox'),
    kwargs: extension,
  )
else
  python.extension_module('_native', cpp_args: library_args, subdir: 'gts_bbox', kwargs: extension)
endif
python.install_sources(
  'gts_bbox/__init__.py',
  'gts_bbox/_arrays.py',
  'gts_bbox/_call.py',
  'gts_bbox/_comparisons.py',
  'gts_bbox/_core.py',
  'gts_bbox/_curves.py',
  'gts_bbox/_distances.py',
  'gts_bbox/_index.py',
  'gts_bbox/_mechanism.py',
  'gts_bbox/_native.pyi',
  'gts_bbox/_pickling.py',
  'gts_bbox/_rays.py',
  'gts_bbox/_results.py',
  'gts_bbox/_scene.py',
  'gts_bbox/_searched.py',
  'gts_bbox/_solid.py',
  'gts_bbox/py.typed',
  pure: false,
  subdir: 'gts_bbox',
)
