sources += files(
  'decode.cpp',
  'decoder.cpp',
  'fast_paths.cpp',
  'merge.cpp',
  'reader.cpp',
)
