unit_sources += files(
  'escape_test.cpp',
  'result_test.cpp',
)
