sources += files(
  'constants.cpp',
  'dependencies.cpp',
  'detach_names.cpp',
  'findings.cpp',
  'fresh_names.cpp',
  'function_table.cpp',
  'graph_index.cpp',
  'mentions.cpp',
  'name_table.cpp',
  'tables.cpp',
  'wiring.cpp',
)
