sources += files(
  'decode.cpp',
  'fast_paths.cpp',
  'merge.cpp',
  'rules.cpp',
)
