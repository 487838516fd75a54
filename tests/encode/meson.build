unit_sources += files(
  'encode_test.cpp',
)
