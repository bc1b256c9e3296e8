# The peers are optional, and get this machine's best instructions.
peer_libraries = []
peer_args = []
embree = cpp.find_library('embree4', required: false)
if not embree.found()
  embree = cpp.find_library('embree3', required: false)
endif
foreach peer : [
  ['cgal', cpp.has_header('CGAL/AABB_tree.h'), cpp.find_library('gmp', required: false)],
  ['embree', embree.found(), embree],
]
  if peer[1]
    peer_args += '-DHAVE_' + peer[0].to_upper()
    peer_libraries += static_library(
      peer[0],
      peer[0] + '.cpp',
      cpp_args: ['-march=native', '-DNDEBUG'],
      include_directories: test_include,
      dependencies: peer[2],
    )
  endif
endforeach

executable(
  'bench',
  '../support/cliffs.cpp',
  'classic.cpp',
  'cliffs.cpp',
  'index.cpp',
  'main.cpp',
  cpp_args: peer_args,
  dependencies: [dependency('benchmark'), two_libraries],
  link_with: [peer_libraries, internal_lib],
)
executable('growth', 'growth.cpp', dependencies: [two_libraries, internals])
