unit_sources += files(
  'dot_test.cpp',
  'onnx_syntax_test.cpp',
  'printable_test.cpp',
  'text_format_test.cpp',
)
