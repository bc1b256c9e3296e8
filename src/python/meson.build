python = import('python').find_installation()
python.install_sources(
  'gts_bbox/__init__.py',
  'gts_bbox/_arrays.py',
  'gts_bbox/_calls.py',
  'gts_bbox/_index.py',
  'gts_bbox/_library.py',
  'gts_bbox/_results.py',
  'gts_bbox/py.typed',
  pure: false,
  subdir: 'gts_bbox',
)

# Without a soname or version links, which a wheel cannot hold.
shared_module(
  'gts-bbox',
  install: true,
  install_dir: python.get_install_dir(pure: false) / 'gts_bbox',
  kwargs: shared,
)
