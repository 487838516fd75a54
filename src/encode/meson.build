sources += files(
  'fast_paths.cpp',
  'numbers.cpp',
  'output.cpp',
  'rules.cpp',
)
