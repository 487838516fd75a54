sources += files(
  'convert.cpp',
  'data_source.cpp',
  'element_types.cpp',
  'external_data.cpp',
  'raw_reader.cpp',
  'shape.cpp',
  'small_float.cpp',
  'sparse_tensor_view.cpp',
  'tensor_copy.cpp',
  'tensor_view.cpp',
)
