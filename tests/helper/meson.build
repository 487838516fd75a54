unit_sources += files(
  'compat_test.cpp',
  'helper_test.cpp',
)
