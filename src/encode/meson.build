sources += files(
  'fast_paths.cpp',
  'lengths.cpp',
  'numbers.cpp',
  'output.cpp',
  'rules.cpp',
)
