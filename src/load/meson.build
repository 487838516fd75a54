sources += files(
  'input.cpp',
  'load.cpp',
  'recognize.cpp',
)
