unit_sources += files(
  'check_test.cpp',
)
