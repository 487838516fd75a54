unit_sources += files(
  'escape_test.cpp',
  'near_misses_test.cpp',
  'result_test.cpp',
)
