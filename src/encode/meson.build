sources += files(
  'fast_paths.cpp',
  'lengths.cpp',
  'numbers.cpp',
  'one_pass.cpp',
  'output.cpp',
  'rules.cpp',
)
