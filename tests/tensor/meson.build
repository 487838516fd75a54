unit_sources += files(
  'fast_conversions_test.cpp',
  'tensor_view_test.cpp',
)
