unit_sources += files(
  'decimal_test.cpp',
  'escape_test.cpp',
  'near_misses_test.cpp',
  'result_test.cpp',
)
