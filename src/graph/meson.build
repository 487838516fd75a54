sources += files(
  'constants.cpp',
  'dependencies.cpp',
  'findings.cpp',
  'function_table.cpp',
  'graph_index.cpp',
  'initializer_index.cpp',
  'wiring.cpp',
)
