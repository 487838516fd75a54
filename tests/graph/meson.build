unit_sources += files(
  'graph_index_test.cpp',
)
