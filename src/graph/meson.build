sources += files(
  'dependencies.cpp',
  'initializer_index.cpp',
)
