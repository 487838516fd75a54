unit_sources += files(
  'packed_test.cpp',
)
