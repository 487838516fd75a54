unit_sources += files(
  'initializer_index_test.cpp',
)
