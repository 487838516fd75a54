unit_sources += files(
  'advice_test.cpp',
  'check_test.cpp',
)
