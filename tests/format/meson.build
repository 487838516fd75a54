unit_sources += files(
  'dot_test.cpp',
  'file_format_test.cpp',
  'json_test.cpp',
  'onnx_syntax_test.cpp',
  'printable_test.cpp',
  'safetensors_test.cpp',
  'text_format_test.cpp',
)
