sources += files(
  'dependencies.cpp',
  'findings.cpp',
  'function_table.cpp',
  'initializer_index.cpp',
)
