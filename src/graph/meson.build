sources += files(
  'dependencies.cpp',
  'function_table.cpp',
  'initializer_index.cpp',
)
