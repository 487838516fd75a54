unit_sources += files(
  'external_data_test.cpp',
  'fast_conversions_test.cpp',
  'tensor_view_test.cpp',
)
