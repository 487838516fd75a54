unit_sources += files(
  'decode_test.cpp',
)
