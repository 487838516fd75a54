unit_sources += files(
  'operators_test.cpp',
  'shapes_test.cpp',
  'size_test.cpp',
)
