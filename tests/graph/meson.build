unit_sources += files(
  'graph_editor_test.cpp',
  'graph_index_test.cpp',
)
