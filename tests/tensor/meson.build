unit_sources += files(
  'external_data_test.cpp',
  'tensor_view_test.cpp',
)
