unit_sources += files(
  'compute_tensors_test.cpp',
  'fast_conversions_test.cpp',
  'streaming_test.cpp',
  'tensor_view_test.cpp',
)
